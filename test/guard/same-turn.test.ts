import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { createGuard } from '../../src/guard/index.js';
import { careless, event, openStream } from './support/careless.js';
import { API_KEYS, guarded, keyOf } from './support/guard.js';
import { eventually, User } from './support/user.js';

// The guard, its clients and its upstream share this process, so it reads in one turn what they write in one.

it('does not keep a listing that list_changed has followed', async () => {
  let stream = null;
  const upstream = await careless({
    GET({ response }) {
      stream = response;
      openStream(response);
    },
    'tools/list'({ response, message }) {
      const tools = [{ name: 'echo', inputSchema: { type: 'object' } }];
      response.end(JSON.stringify({ jsonrpc: '2.0', id: message.id, result: { tools } }));
      if (upstream.got('tools/list').length === 1)
        stream.write(event({ method: 'notifications/tools/list_changed' }));
    },
  });
  const { alice } = await guarded(upstream.url);
  const heard = await (await alice.open()).listen();
  stream.write(event({ method: 'notifications/prompts/list_changed' }));
  await eventually(() => expect(heard.messages).toHaveLength(1));
  await alice.rpc('tools/list');
  await eventually(() => expect(heard.messages).toHaveLength(2));
  await alice.call('echo');
  expect(upstream.got('tools/list')).toHaveLength(2);
});

it.each([
  ['the client', (alice) => alice.rpc('tools/list')],
  ['the guard', (alice) => alice.call('echo')],
])('does not keep a listing that %s asked for before list_changed came', async (_, cause) => {
  let stream = null;
  let heard = null;
  const upstream = await careless({
    GET({ response }) {
      stream = response;
      openStream(response);
    },
    async 'tools/list'({ response, message }) {
      if (upstream.got('tools/list').length === 1) {
        stream.write(event({ method: 'notifications/tools/list_changed' }));
        await eventually(() => expect(heard.messages).toHaveLength(1));
      }
      const tools = [{ name: 'echo', inputSchema: { type: 'object' } }];
      response.end(JSON.stringify({ jsonrpc: '2.0', id: message.id, result: { tools } }));
    },
  });
  const { alice } = await guarded(upstream.url);
  heard = await (await alice.open()).listen();
  await cause(alice);
  await alice.call('echo');
  await alice.call('echo');
  expect(upstream.got('tools/list')).toHaveLength(2);
});

it.each([10, 20_000])('lets no cancellation overtake a call of %i bytes', async (bytes) => {
  const upstream = await careless({ hold() {} });
  const { alice, url } = await guarded(upstream.url);
  await (await alice.open()).rpc('tools/list');
  const post = (socket, message) => {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    const headers = Object.entries(alice.headers({ host: 'localhost', 'content-length': body.length }));
    socket.write(
      `POST /mcp HTTP/1.1\r\n${headers.map((pair) => `${pair.join(': ')}\r\n`).join('')}\r\n${body}`,
    );
  };
  const sockets = ['first', 'second'].map(() => connect(new URL(url).port, '127.0.0.1').setNoDelay());
  for (const [id, socket] of sockets.entries()) {
    onTestFinished(() => void socket.destroy());
    post(socket, { id, method: 'ping' });
    await once(socket, 'data');
  }
  await alice.rpc('ping');
  const params = { name: 'hold', arguments: { text: 'x'.repeat(bytes) } };
  post(sockets[0], { id: 'call', method: 'tools/call', params });
  post(sockets[1], { method: 'notifications/cancelled', params: { requestId: 'call' } });
  // The upstream never answers, so only the cancellation can end the call.
  expect(String(await once(sockets[0], 'data'))).toMatch(/^HTTP\/1.1 20/);
});

it('serves an application that listens to the body too', async () => {
  const guard = await createGuard({ auth: { apiKeys: API_KEYS }, store: 'memory', log: { level: 'silent' } });
  const [upstream] = (await careless()).server.listeners('request');
  const handler = guard.node(upstream);
  let counted = 0;
  const server = createServer((request, response) => {
    request.on('data', ({ length }) => {
      counted += length;
    });
    handler(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => guard.close().then(() => server.close().closeAllConnections()));
  const alice = await new User(`http://localhost:${server.address().port}/mcp`, keyOf('alice')).open();
  expect(alice.opening.result.serverInfo.name).toBe('careless');
  expect(counted).toBeGreaterThan(100);
});
