import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { careless, event, openStream, said } from './support/careless.js';
import { guarded } from './support/guard.js';
import { eventually, send, textOf, User } from './support/user.js';

/** A client of legacy HTTP+SSE that sends its handshake and its first call at once. */
async function converse(upstream, name) {
  const guard = await guarded(upstream.url);
  const stream = await send(guard.url, { method: 'GET', headers: guard.alice.headers() });
  await eventually(() => expect(stream.events).toHaveLength(1));
  const user = new User(new URL(stream.events[0].data, guard.url), guard.alice.token);
  const post = (message) => user.post({ jsonrpc: '2.0', ...message });
  await post({ id: 1, method: 'initialize' });
  await post({ method: 'notifications/initialized' });
  await post({ id: 2, method: 'tools/call', params: { name } });
  return { stream, post, usage: guard.service.pipeline.usage };
}

const primed = ({ response }) =>
  void (openStream(response) ?? response.write(`retry: 1\n${event(undefined, 'e1')}`));

it('lets no call overtake the handshake', async () => {
  let ready = false;
  const upstream = await careless({
    '*': ({ name, response }) =>
      name === 'notifications/initialized' &&
      sleep(200).then(() => {
        ready = true;
        response.writeHead(202).end();
      }),
    state: () => said(`ready: ${ready}`),
  });
  const { stream } = await converse(upstream, 'state');
  await eventually(() => expect(stream.messages).toHaveLength(2));
  expect(textOf(stream.messages[1])).toBe('ready: true');
});

it('takes up a stream that the upstream closes before the response', async () => {
  const upstream = await careless({
    poll: (seen) => void (primed(seen) ?? seen.response.end()),
    GET({ response, headers }) {
      openStream(response);
      if (headers['last-event-id']) response.end(event({ id: 2, result: said('later') }, 'e2'));
    },
  });
  const { stream } = await converse(upstream, 'poll');
  await eventually(() => expect(textOf(stream.messages[1])).toBe('later'));
});

it('does not take up the stream of a cancelled call', async () => {
  const upstream = await careless({ hold: primed });
  const { post, usage } = await converse(upstream, 'hold');
  await eventually(() => expect(upstream.got('hold')).toHaveLength(1));
  await sleep(100);
  await post({ method: 'notifications/cancelled', params: { requestId: 2 } });
  await eventually(() => expect(usage.calls.total).toBe(0));
  await sleep(100);
  expect(upstream.got('GET').filter(({ headers }) => headers['last-event-id'])).toEqual([]);
});
