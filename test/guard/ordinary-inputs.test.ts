import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { careless, event, openStream, said, structured, tool } from './support/careless.js';
import { BASKETS, guarded } from './support/guard.js';
import { eventually, textOf } from './support/user.js';

// What real clients and HTTP servers do. stdio.test.ts has the same for stdio servers.

const BIG = '9007199254740993';
const answer = ({ message }, result) => JSON.stringify({ jsonrpc: '2.0', id: message.id, result });

it('passes an event of several MB', async () => {
  const text = 'é'.repeat(3_000_000);
  const upstream = await careless({
    big: ({ response, message }) =>
      void (openStream(response) ?? response.end(event({ id: message.id, result: said(text) }))),
  });
  expect(textOf(await (await guarded(upstream.url)).alice.call('big')) === text).toBe(true);
});

it('follows a redirect within the origin, with method and body, and none beyond it', async () => {
  const elsewhere = await careless();
  let location = '/mcp/';
  const upstream = await careless({
    '*': ({ url, response }) => url !== location && response.writeHead(307, { location }).end(),
  });
  const { alice } = await guarded({ url: upstream.url, token: 'forward' });
  expect(textOf(await alice.call('echo', { a: 1 }))).toBe('{"a":1}');
  expect(upstream.seen.map(({ url }) => url)).toEqual(['/mcp', '/mcp/', '/mcp/']);
  location = elsewhere.url;
  expect((await alice.call('echo')).status).toBe(502);
  expect(elsewhere.seen).toEqual([]);
});

it('reads every page of a listing, and stops at a cursor that repeats', async () => {
  const upstream = await careless({
    'tools/list': ({ params }) => ({
      tools: [tool(params.cursor === '' ? 'second' : 'first', { n: { type: 'number' } })],
      nextCursor: '',
    }),
  });
  const { alice } = await guarded(upstream.url);
  expect(textOf(await alice.call('second', { n: 1 }))).toBe('ran second');
  expect(upstream.got('tools/list')).toHaveLength(2);
  expect((await alice.call('second', { n: 'x' })).result.isError).toBe(true);
});

it('carries on where a list answers -32601', async () => {
  const missing = ({ response, message }) =>
    void response
      .writeHead(404)
      .end(JSON.stringify({ jsonrpc: '2.0', id: message.id, error: { code: -32601, message: 'no' } }));
  const { alice } = await guarded((await careless({ 'tools/list': missing, 'prompts/list': missing })).url, {
    tools: { deny: ['drop'] },
  });
  expect((await alice.call('Drop')).error.code).toBe(-32602);
  expect((await (await alice.open()).rpc('prompts/list')).error.code).toBe(-32601);
  expect(textOf(await alice.call('anything'))).toBe('ran anything');
});

it('lets a schema that does not compile affect only its tool', async () => {
  const upstream = await careless(
    {},
    { tools: [tool('broken', { a: { $ref: 'https://example.com/a.json' } })] },
  );
  const { alice } = await guarded(upstream.url);
  expect(textOf(await alice.call('broken'))).toMatch(/does not compile/);
  expect(textOf(await alice.call('echo'))).toBe('{}');
  expect(
    textOf(
      await (await guarded(upstream.url, { tools: { allowUnchecked: ['broken'] } })).alice.call('broken'),
    ),
  ).toBe('ran broken');
});

it.each([404, 405])('keeps the session where the optional GET answers %i', async (status) => {
  const { alice } = await guarded(
    (await careless({ GET: ({ response }) => void response.writeHead(status).end('Cannot GET /mcp') })).url,
  );
  expect((await (await alice.open()).listen()).status).toBe(405);
  expect((await alice.rpc('ping')).status).toBe(200);
});

it.each([
  [{ 'content-type': 'Application/JSON; charset=UTF-8' }, (text) => text],
  [{ 'content-encoding': 'gzip' }, gzipSync],
  [{ 'content-encoding': 'br' }, brotliCompressSync],
])('holds a request with %j to the same controls', async (headers, encode) => {
  const { alice, mallory } = await guarded((await careless()).url, { handles: BASKETS });
  await alice.call('create_basket');
  const body = encode(
    JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'add_item', arguments: { basket_id: 'b1' } },
    }),
  );
  expect(textOf(await alice.post(body, headers))).toBe('added');
  expect((await mallory.post(body, headers)).result.isError).toBe(true);
});

it.each([
  [{ 'content-type': 'Application/JSON; charset=utf-8', 'content-encoding': 'gzip' }, gzipSync],
  [{ 'content-type': 'application/json' }, (json) => `\ufeff${json}`],
  [
    { 'content-type': 'application/json' },
    (json) => `{"jsonrpc":"2.0","method":"notifications/message"}\n${json}`,
  ],
  [
    { 'content-type': 'Text/Event-Stream; charset=utf-8', 'content-encoding': 'br' },
    (json) => brotliCompressSync(`data: ${json}\n\n`),
  ],
  [{ 'content-type': 'text/event-stream' }, (json) => `\ufeffdata: ${json}\n\n`],
  [
    { 'content-type': 'text/event-stream' },
    (json) => `: hi\r\n\r\ndata:\r\n\r\ndata: ${json.replace(',', ',\r\ndata: ')}\r\n\r\n`,
  ],
])('grants from a reply with %j', async (headers, encode) => {
  const upstream = await careless({
    create_basket: (seen) =>
      void seen.response.writeHead(200, headers).end(encode(answer(seen, structured({ basket_id: 'b1' })))),
  });
  const { alice } = await guarded(upstream.url, { handles: BASKETS });
  expect((await alice.call('create_basket')).result.structuredContent).toEqual({ basket_id: 'b1' });
  expect(textOf(await alice.call('add_item', { basket_id: 'b1' }))).toBe('added');
});

it("never locks out a client that opens a session for each call, nor takes a quiet user's", async () => {
  const upstream = await careless();
  const { alice, bob } = await guarded(upstream.url, { limits: { sessionsPerUser: 5, sessions: 5 } });
  await bob.open();
  for (let round = 0; round < 30; round++) expect((await (await alice.open()).call('echo')).status).toBe(200);
  await eventually(() => expect(upstream.sessions.size).toBe(5));
  expect((await bob.rpc('ping')).status).toBe(200);
});

it('never crosses the replies of concurrent calls that all use id 1', async () => {
  // As the SDKs do, it keeps one reply for each id, and here for all sessions together.
  const waiting = new Map();
  const upstream = await careless({ hold: (seen) => void waiting.set(seen.message.id, seen) });
  const { alice, bob } = await guarded(upstream.url);
  const users = [await alice.open(), alice, await bob.open(), bob];
  const calls = users.map((user, n) => user.call('hold', { n }, {}, { id: 1 }));
  await eventually(() => expect(upstream.got('hold')).toHaveLength(4));
  for (const seen of upstream.got('hold'))
    waiting.get(seen.message.id).response.end(answer(seen, said(`${seen.args.n}`)));
  expect((await Promise.all(calls)).map((reply) => [reply.messages[0].id, textOf(reply)])).toEqual([
    [1, '0'],
    [1, '1'],
    [1, '2'],
    [1, '3'],
  ]);
});

it('cancels the right one of two calls with one id', async () => {
  const upstream = await careless({ hold: ({ response }) => void openStream(response) });
  const { alice, bob } = await guarded(upstream.url);
  await (await alice.open()).start('tools/call', { name: 'hold' }, { id: 9 });
  const call = await (await bob.open()).start('tools/call', { name: 'hold' }, { id: 9 });
  await bob.post({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 9 } });
  await call.done;
  expect(upstream.got('notifications/cancelled')[0].params.requestId).toBe(
    upstream.got('hold')[1].message.id,
  );
});

it('limits each of many users behind one address by themselves', async () => {
  const { alice, bob } = await guarded((await careless()).url, { limits: { callsPerMinute: 3 } });
  const statuses = [];
  for (const user of [alice, alice, alice, alice, bob]) statuses.push((await user.call('echo')).status);
  expect(statuses).toEqual([200, 200, 200, 429, 200]);
  expect(Number((await alice.call('echo')).headers['retry-after'])).toBeGreaterThan(0);
});

it('keeps a long call and a silent stream open past every timeout, unbuffered', async () => {
  const upstream = await careless({ slow: () => sleep(4500, said('at last')) });
  const { alice } = await guarded(upstream.url, {
    limits: { keepAliveSeconds: 0.1, slowSeconds: 3, idleSeconds: 4 },
  });
  const stream = await (await alice.open()).listen();
  const reply = await alice.call('slow');
  expect([textOf(reply), reply.headers['x-accel-buffering']]).toEqual(['at last', 'no']);
  for (const { text } of [reply, stream]) expect(text).toMatch(/^:/);
  expect(stream.response.closed).toBe(false);
});

it.each([
  [404, ''],
  [400, '{"error":{"message":"Bad Request: No valid session ID provided"}}'],
])('answers 404 once a restarted upstream says %i, and never sends a call twice', async (status, body) => {
  const upstream = await careless({ charge: ({ response }) => void response.destroy() });
  const { alice } = await guarded(upstream.url);
  expect((await (await alice.open()).call('charge')).status).toBe(502);
  expect(upstream.got('charge')).toHaveLength(1);
  upstream.on['*'] = ({ session, response }) =>
    session === 'session-1' && response.writeHead(status).end(body);
  expect((await alice.call('echo')).status).toBe(404);
  expect((await (await alice.open()).call('echo')).status).toBe(200);
});

it.each([
  [400, -32602],
  [404, -32002],
])('keeps the session where a %i with %i speaks of the request', async (status, code) => {
  const error = { code, message: 'No such session in the programme' };
  const upstream = await careless({
    find: ({ response, message }) =>
      void response.writeHead(status).end(JSON.stringify({ jsonrpc: '2.0', id: message.id, error })),
  });
  const { alice } = await guarded(upstream.url);
  expect((await (await alice.open()).call('find')).error).toEqual(error);
  expect((await alice.rpc('ping')).status).toBe(200);
});

it('tells the upstream when the client vanishes mid-call', async () => {
  const upstream = await careless({ hold: ({ response }) => void openStream(response) });
  const { alice } = await guarded(upstream.url);
  (await alice.start('tools/call', { name: 'hold' })).abort();
  await once(upstream.got('hold')[0].response, 'close');
  expect((await alice.call('echo')).status).toBe(200);
});

it('forwards the original bytes, and keeps an integer above 2^53 even where it changes a message', async () => {
  const listing = `{"tools":[{"name":"wipe"},{"name":"echo","inputSchema":{"maximum":${BIG}}}]}`;
  const upstream = await careless({
    'tools/list': ({ response, message }) =>
      void response.end(`{"jsonrpc":"2.0","id":${message.id},"result":${listing}}`),
  });
  const { alice } = await guarded(upstream.url, { tools: { deny: ['wipe'] } });
  const body = `{ "jsonrpc": "2.0", "id": ${BIG},\n "method": "tools/call", "params": {"name": "echo", "arguments": {"n": ${BIG}, "x": 1.0}} }`;
  expect((await alice.post(body)).text).toContain(`"id":${BIG}`);
  expect(upstream.got('echo')[0].text).toBe(body);
  expect((await alice.rpc('tools/list')).text).toContain(
    `[{"name":"echo","inputSchema":{"maximum":${BIG}}}]`,
  );
});

it("passes on the scope and error of the upstream's challenge", async () => {
  const challenge =
    'Bearer error="insufficient_scope", scope="files:write", resource_metadata="http://inner.test/"';
  const upstream = await careless({
    save: ({ response }) => void response.writeHead(403, { 'www-authenticate': challenge }).end(),
  });
  const { status, headers } = await (await guarded(upstream.url)).alice.call('save');
  expect([status, headers['www-authenticate']]).toEqual([
    403,
    'Bearer error="insufficient_scope", scope="files:write"',
  ]);
});
