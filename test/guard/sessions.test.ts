import { describe, expect, it, onTestFinished } from 'vitest';
import { startIssuer } from '../support/issuer.js';
import { careless, event, openStream } from './support/careless.js';
import { guarded } from './support/guard.js';
import { eventually, send, User } from './support/user.js';

const note = (data) => ({ method: 'notifications/message', params: { level: 'info', data } });
const notesIn = (stream) => stream.messages.map((message) => message.params?.data);

describe('a session', () => {
  it("has the guard's own 256-bit id, whatever the client proposes", async () => {
    const upstream = await careless();
    const { alice } = await guarded(upstream.url);
    await alice.open();
    expect(Buffer.from(alice.session, 'base64url')).toHaveLength(32);
    expect(JSON.stringify(alice.opening.headers)).not.toContain('session-1');
    const fixed = await alice.in('chosen').rpc('initialize');
    expect(fixed.headers['mcp-session-id']).toHaveLength(43);
    expect(upstream.got('initialize').map((seen) => seen.session)).toEqual([undefined, undefined]);
  });

  it('answers a stranger as if it did not exist, on every method', async () => {
    const upstream = await careless();
    const { alice, mallory } = await guarded(upstream.url);
    await alice.open();
    const before = upstream.seen.length;
    const answers = async (user) =>
      [await user.rpc('ping'), await (await user.listen()).done, await user.end()].map(({ status, text }) => [
        status,
        text,
      ]);
    const foreign = await answers(mallory.in(alice.session));
    expect(foreign.map(([status]) => status)).toEqual([404, 404, 404]);
    expect(await answers(mallory.in('made-up'))).toEqual(foreign);
    expect(await answers(mallory.in('session-1'))).toEqual(foreign);
    expect((await new User(alice.url).in(alice.session).rpc('ping')).status).toBe(401);
    expect(upstream.seen).toHaveLength(before);
    expect((await alice.rpc('ping')).result).toEqual({});
  });

  it('ends upstream and cuts its stream on DELETE', async () => {
    const upstream = await careless();
    const { alice } = await guarded(upstream.url);
    const stream = await (await alice.open()).listen();
    expect((await alice.listen()).status).toBe(409);
    expect((await alice.end()).status).toBe(204);
    await stream.done;
    expect(upstream.sessions.size).toBe(0);
    expect((await alice.rpc('ping')).status).toBe(404);
  });

  it('ends when its upstream id is issued again, and leaves that id to the newer session', async () => {
    const upstream = await careless();
    const { alice, bob } = await guarded(upstream.url);
    await alice.open();
    upstream.counter = 0;
    await bob.open();
    expect((await alice.rpc('ping')).status).toBe(404);
    expect((await bob.rpc('ping')).status).toBe(200);
  });

  it('expires when idle, also upstream, but not while its stream is open', async () => {
    const upstream = await careless();
    const { alice, bob } = await guarded(upstream.url, { limits: { idleSeconds: 4 } });
    await (await bob.open()).listen();
    await alice.open();
    await eventually(() => expect([...upstream.sessions]).toEqual(['session-1']));
    expect(upstream.got('DELETE')[0].headers['x-bulwark-subject']).toBe('alice');
    expect((await alice.rpc('ping')).status).toBe(404);
    expect((await bob.rpc('ping')).status).toBe(200);
  });

  it('is refused with Retry-After only when all have a call in flight, and none is left upstream', async () => {
    const upstream = await careless({ hang: ({ response }) => void openStream(response) });
    const { alice, user } = await guarded(upstream.url, { limits: { sessionsPerUser: 1 } });
    await (await alice.open()).start('tools/call', { name: 'hang' });
    const { opening } = await user('alice').open();
    expect([opening.status, opening.headers['retry-after']]).toEqual([503, '5']);
    await eventually(() => expect(upstream.sessions.size).toBe(1));
  });

  it('gives way to a newer one of its user, if its client has only left a stream open', async () => {
    const { alice, user } = await guarded((await careless()).url, { limits: { sessionsPerUser: 1 } });
    const stream = await (await alice.open()).listen();
    expect((await user('alice').open()).opening.status).toBe(200);
    await stream.done;
  });

  it('is not kept for an initialize that fails', async () => {
    const upstream = await careless({
      initialize({ response, message }) {
        upstream.sessions.add('s');
        response
          .writeHead(200, { 'mcp-session-id': 's' })
          .end(JSON.stringify({ jsonrpc: '2.0', id: message.id, error: { code: 1, message: 'no' } }));
      },
    });
    expect((await (await guarded(upstream.url)).alice.open()).session).toBeUndefined();
    await eventually(() => expect(upstream.sessions.size).toBe(0));
  });

  it.each([
    ['never', 200, 200],
    ['fewer-scopes', 200, 404],
    ['scopes', 200, 404],
    ['token', 404, 404],
  ])('under endOnChange: %s', async (endOnChange, refreshed, narrowed) => {
    const issuer = await startIssuer();
    onTestFinished(() => issuer.close());
    const { url } = await guarded((await careless()).url, {
      auth: { issuer: issuer.url },
      sessions: { endOnChange },
    });
    const as = async (scope) =>
      new User(url, await issuer.token({ sub: 'idp:alice@example.com', resource: url, scope }));
    const { session } = await (await as('read write')).open();
    expect((await (await as('write read')).in(session).rpc('ping')).status).toBe(refreshed);
    expect((await (await as('read')).in(session).rpc('ping')).status).toBe(narrowed);
  });

  it('of legacy HTTP+SSE takes messages from its owner only', async () => {
    const upstream = await careless();
    const { alice, mallory, url } = await guarded(upstream.url);
    const stream = await send(new URL('/sse', url), { method: 'GET', headers: alice.headers() });
    await eventually(() => expect(stream.events).toHaveLength(1));
    const post = (user) =>
      new User(new URL(stream.events[0].data, url), user.token).post({
        jsonrpc: '2.0',
        id: 7,
        method: 'initialize',
      });
    expect([(await post(mallory)).status, (await post(alice)).status]).toEqual([404, 202]);
    await eventually(() => expect(stream.messages[0]).toMatchObject({ id: 7, result: {} }));
    stream.abort();
    await eventually(() => expect(upstream.sessions.size).toBe(0));
  });
});

describe('resumption', () => {
  /** One log for the streams of all sessions, replayed to whoever asks. */
  async function mixingUpstream() {
    const [log, streams] = [[], new Map()];
    const upstream = await careless({
      GET({ response, session, headers }) {
        openStream(response);
        streams.set(session, response);
        if (headers['last-event-id']) response.write(log.slice(Number(headers['last-event-id'])).join(''));
      },
    });
    const tell = (session, data) => {
      log.push(event(note(data), log.length + 1));
      streams.get(session)?.write(log.at(-1));
    };
    return { ...upstream, tell, streams };
  }

  it("replays what the client missed, and nothing of another session's", async () => {
    const upstream = await mixingUpstream();
    const { alice, mallory } = await guarded(upstream.url);
    await alice.open();
    const first = await (await mallory.open()).listen();
    upstream.tell('session-2', 'one');
    await eventually(() => expect(first.events).toHaveLength(1));
    first.abort();
    upstream.tell('session-1', 'secret');
    upstream.tell('session-2', 'two');
    const [{ id }] = first.events;
    for (const forged of [id, '1']) expect((await alice.listen(forged)).status).toBe(400);
    let second = first;
    await eventually(async () => {
      second = await mallory.listen(id);
      expect(second.status).toBe(200);
    });
    upstream.tell('session-2', 'three');
    await eventually(() => expect(notesIn(second)).toEqual(['two', 'three']));
  });

  it('asks the upstream for a replay after it closed the stream itself, and drops what was sent to others', async () => {
    const upstream = await mixingUpstream();
    const { alice, bob } = await guarded(upstream.url);
    const first = await (await alice.open()).listen();
    upstream.tell('session-1', 'one');
    upstream.streams.get('session-1').end();
    upstream.streams.clear();
    await first.done;
    const other = await (await bob.open()).listen();
    upstream.tell('session-2', 'secret');
    await eventually(() => expect(other.events).toHaveLength(1));
    upstream.tell('session-1', 'two');
    const second = await alice.listen(first.events[0].id);
    await eventually(() => expect(notesIn(second)).toEqual(['two']));
  });
});

describe('an upstream without sessions', () => {
  it("lets nobody cancel or answer in another user's call", async () => {
    const upstream = await careless(
      {
        ask: ({ response }) =>
          void (openStream(response) ?? response.write(event({ id: 'q', method: 'roots/list' }))),
      },
      { sessions: false },
    );
    const { alice, mallory } = await guarded(upstream.url);
    const call = await (await alice.open()).start('tools/call', { name: 'ask' }, { id: 5 });
    await eventually(() => expect(call.messages).toHaveLength(1));
    const meddling = [
      { jsonrpc: '2.0', id: 'q', result: { roots: [] } },
      { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 5 } },
    ];
    const before = upstream.seen.length;
    for (const message of meddling) await mallory.post(message);
    expect(upstream.seen).toHaveLength(before);
    for (const message of meddling) await alice.post(message);
    expect(upstream.seen.slice(before).map((seen) => seen.message)).toEqual(meddling);
    expect((await alice.listen()).status).toBe(405);
  });
});

it('delivers a response that the upstream sends on the session stream', async () => {
  let stream = null;
  const upstream = await careless({
    GET({ response }) {
      stream = response;
      openStream(response);
    },
    '*': ({ name, message, response }) =>
      name === 'ping' &&
      response.writeHead(202).end(() => stream.write(event({ id: message.id, result: { late: true } }))),
  });
  const { alice } = await guarded(upstream.url);
  await (await alice.open()).listen();
  expect((await alice.rpc('ping')).result).toEqual({ late: true });
});
