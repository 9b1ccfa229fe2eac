import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import express from 'express';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createGuard, identityOf } from '../../src/guard/index.js';
import { event, openStream } from './support/careless.js';
import { API_KEYS, keyOf } from './support/guard.js';
import { eventually, send, textOf, User } from './support/user.js';

describe.each(['express-sdk-v1', 'node-sdk-v2', 'fetch-sdk-v2'])('the example %s', (name) => {
  it("keeps a user out of another's basket, in either era", async () => {
    const file = fileURLToPath(new URL(`../../examples/guard/${name}.mjs`, import.meta.url));
    const child = spawn(process.execPath, [file], {
      env: { PORT: '0', ALICE_KEY: keyOf('alice'), BOB_KEY: keyOf('bob') },
    });
    onTestFinished(() => void child.kill());
    const url = new URL(String(await once(child.stdout, 'data')));
    const connect = async (user, options) => {
      const client = new Client({ name: 'test', version: '1' }, options);
      await client.connect(
        new StreamableHTTPClientTransport(url, {
          requestInit: { headers: { authorization: `Bearer ${keyOf(user)}` } },
        }),
      );
      onTestFinished(() => client.close());
      return client;
    };
    for (const options of [{}, { versionNegotiation: { mode: 'auto' } }]) {
      const [alice, bob] = [await connect('alice', options), await connect('bob', options)];
      const { basket_id } = JSON.parse(textOf(await alice.callTool({ name: 'create_basket' })));
      const item = 'tea'.repeat(300_000);
      const add = (client) => client.callTool({ name: 'add_item', arguments: { basket_id, item } });
      expect((await add(bob)).isError).toBe(true);
      expect(textOf(await add(alice)) === JSON.stringify({ items: [item] })).toBe(true);
    }
    expect((await new User(url).rpc('ping')).status).toBe(401);
  });
});

async function guardFor() {
  const guard = await createGuard({
    auth: { apiKeys: API_KEYS },
    store: 'memory',
    log: { level: 'silent' },
    limits: { shutdownSeconds: 0.1 },
  });
  onTestFinished(guard.close);
  return guard;
}

async function serve(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

describe('in Express', () => {
  it('guards every spelling of its path, and leaves other routes alone', async () => {
    const app = express().use((await guardFor()).express());
    const whoami = (request, response) =>
      response.json({ jsonrpc: '2.0', id: 1, result: { who: identityOf(request.headers) } });
    const origin = await serve(app.use('/mcp', whoami).post('/mcp-docs', whoami));
    for (const path of ['/mcp', '/MCP', '/mcp/', '/mcp/x', '/mcp?x', '/sse'])
      expect((await new User(origin + path).rpc('ping')).status, path).toBeGreaterThan(400);
    const forged = { headers: { 'x-bulwark-owner': 'x', 'x-bulwark-subject': 'root' } };
    expect((await new User(`${origin}/mcp-docs`).rpc('ping', {}, forged)).result).toEqual({});
    const { result } = await new User(`${origin}/mcp`, keyOf('alice')).rpc('ping', {}, forged);
    expect(result.who).toMatchObject({ subject: 'alice', scopes: ['read', 'write'] });
  });

  it('refuses to run after a body parser', async () => {
    const origin = await serve(express().use(express.json(), (await guardFor()).express()));
    const { status, text } = await new User(`${origin}/mcp`, keyOf('alice')).rpc('ping');
    expect([status, text]).toEqual([500, expect.stringContaining('before any body parser')]);
  });
});

it('streams through node:http, and tells the handler when the client leaves', async () => {
  let closed = false;
  const handler = (await guardFor()).node((_, response) => {
    openStream(response);
    response.write(event({ method: 'notifications/message' }));
    response.on('close', () => {
      closed = true;
    });
  });
  const origin = await serve(handler);
  const stream = await new User(`${origin}/mcp`, keyOf('alice')).start('subscriptions/listen');
  await eventually(() => expect(stream.messages).toHaveLength(1));
  stream.abort();
  await eventually(() => expect(closed).toBe(true));
  expect((await send(`${origin}/elsewhere`)).status).toBe(404);
});

it('streams through fetch, and aborts the handler when the body is cancelled', async () => {
  let signal = AbortSignal.abort();
  const guarded = (await guardFor()).fetch((request) => {
    ({ signal } = request);
    const start = (controller) => controller.enqueue(Buffer.from(event({ method: 'notifications/message' })));
    return new Response(new ReadableStream({ start }), { headers: { 'content-type': 'text/event-stream' } });
  });
  const headers = { authorization: `Bearer ${keyOf('alice')}`, 'content-type': 'application/json' };
  const { body } = await guarded(
    new Request('http://localhost/mcp', {
      method: 'POST',
      headers,
      body: '{"jsonrpc":"2.0","id":1,"method":"x"}',
    }),
  );
  expect(signal.aborted).toBe(false);
  for await (const chunk of body) if (Buffer.from(chunk).includes('notifications/message')) break;
  await eventually(() => expect(signal.aborted).toBe(true));
});

it('names an option that it does not know', async () => {
  await expect(createGuard({ limits: { callsPerMinut: 1 } })).rejects.toThrow(/limits: .*callsPerMinut/);
});
