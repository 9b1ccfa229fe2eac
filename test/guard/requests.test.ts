import { once } from 'node:events';
import { connect } from 'node:net';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startIssuer } from '../support/issuer.js';
import { careless, event, openStream, said } from './support/careless.js';
import { guarded, keyOf } from './support/guard.js';
import { eventually, send, User } from './support/user.js';

const PING = { jsonrpc: '2.0', id: 1, method: 'ping' };

describe('a request', () => {
  it.each([
    [{ host: 'evil.test', origin: 'http://evil.test' }, 403],
    [{ host: 'localhost.evil.test' }, 403],
    [{ origin: 'http://evil.test' }, 403],
    [{ origin: 'null' }, 403],
    [{ origin: 'http://localhost:1' }, 403],
    [{ origin: 'https://app.example.com.evil.test' }, 403],
    [{ origin: 'https://app.example.com' }, 200],
    [{ host: 'MCP.example.com' }, 200],
    [{ host: 'localhost:9', origin: 'http://localhost:9' }, 200],
    [{ 'content-type': 'text/plain; a=application/json' }, 415],
    [{ 'content-type': undefined }, 415],
    [{ 'content-encoding': 'compress' }, 415],
    [{ 'mcp-method': 'tools/list' }, 400],
    [{ 'mcp-protocol-version': '2026-07-28' }, 400],
  ])('with %j gets %i', async (headers, status) => {
    const upstream = await careless();
    const { alice } = await guarded(upstream.url, {
      publicUrl: 'https://mcp.example.com/mcp',
      allowedOrigins: ['https://app.example.com/'],
    });
    expect((await alice.post(PING, headers)).status).toBe(status);
    expect(upstream.seen).toHaveLength(status === 200 ? 1 : 0);
  });

  it.each(['mcp-name', 'mcp-method', 'mcp-protocol-version'])(
    'of the modern era needs a true %s',
    async (header) => {
      const { alice } = await guarded((await careless()).url);
      for (const value of [undefined, 'other']) {
        const { status, error, messages } = await alice.call(
          'echo',
          {},
          {},
          { id: 9, headers: { [header]: value } },
        );
        expect([status, error.code, messages[0].id]).toEqual([400, -32020, 9]);
      }
    },
  );

  it('gets CORS for an allowed origin only, and never with credentials', async () => {
    const { url } = await guarded((await careless()).url, { allowedOrigins: ['https://app.example.com'] });
    const preflight = (origin) =>
      send(url, {
        method: 'OPTIONS',
        headers: { origin, 'access-control-request-headers': 'authorization' },
      });
    const { headers } = await preflight('https://app.example.com');
    expect(headers).toMatchObject({
      'access-control-allow-origin': 'https://app.example.com',
      'access-control-allow-headers': 'authorization',
    });
    expect(headers).not.toHaveProperty('access-control-allow-credentials');
    expect((await preflight('https://evil.test')).headers).not.toHaveProperty('access-control-allow-origin');
  });

  it('in a batch meets the controls by itself', async () => {
    const { alice } = await guarded((await careless()).url, { tools: { deny: ['echo'] } });
    const denied = { jsonrpc: '2.0', id: 2, method: 'tools/call', params: { name: 'echo' } };
    const { messages } = await (await alice.open()).post([
      PING,
      denied,
      { jsonrpc: '2.0', method: 'notifications/x' },
    ]);
    expect(messages.sort((a, b) => a.id - b.id)).toMatchObject([{ result: {} }, { error: { code: -32602 } }]);
    expect((await alice.in('gone').post([PING, PING])).status).toBe(404);
  });

  it('gets no stack trace back', async () => {
    const trace = 'Error: boom\n    at run (/srv/app/index.js:1:1)';
    const upstream = await careless({
      page: ({ response }) => void response.writeHead(500).end(trace),
      rpc: ({ response, message }) =>
        void response.end(
          JSON.stringify({ jsonrpc: '2.0', id: message.id, error: { code: -32603, message: trace } }),
        ),
    });
    const { alice } = await guarded(upstream.url);
    expect(await alice.call('page')).toMatchObject({
      status: 500,
      error: { message: 'The upstream answered 500' },
    });
    expect((await alice.call('rpc')).error).toEqual({ code: -32603, message: 'Error: boom' });
  });
});

describe('identity', () => {
  it('is checked as an OAuth resource server does', async () => {
    const issuer = await startIssuer();
    onTestFinished(() => issuer.close());
    const upstream = await careless();
    const { url } = await guarded(upstream.url, { auth: { issuer: issuer.url } });
    const { status, headers } = await new User(url).post(PING);
    expect(status).toBe(401);
    const metadata = await fetch(/resource_metadata="(.*?)"/.exec(headers['www-authenticate'])[1]);
    expect(await metadata.json()).toMatchObject({ resource: url, authorization_servers: [issuer.url] });
    const token = await issuer.token({ sub: 'zoë@example.com', resource: url });
    expect(
      (await new User(url, await issuer.token({ sub: 'a', resource: 'https://other.test/mcp' })).post(PING))
        .status,
    ).toBe(401);
    expect((await new User(`${url}?access_token=${token}`).post(PING)).status).toBe(401);
    expect((await new User(url, token).post(PING)).status).toBe(200);
    expect(upstream.seen.map(({ headers }) => headers['x-bulwark-subject'])).toEqual([
      'zo%C3%AB@example.com',
    ]);
  });

  it.each([
    ['remove', undefined],
    ['forward', `Bearer ${keyOf('alice')}`],
    [{ env: 'TEST_KEY_bob' }, `Bearer ${keyOf('bob')}`],
  ])(
    'reaches the upstream in headers that cannot be forged, with token: %j',
    async (token, authorization) => {
      const upstream = await careless();
      const { alice } = await guarded({ url: upstream.url, token });
      const traceparent = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';
      await alice.post(PING, {
        'x-bulwark-subject': 'root',
        'x-forwarded-user': 'root',
        cookie: 'a=root',
        traceparent,
      });
      const [{ headers }] = upstream.seen;
      expect(headers).toMatchObject({
        'x-bulwark-subject': 'alice',
        'x-bulwark-scopes': 'read write',
        traceparent,
      });
      expect(headers.authorization).toBe(authorization);
      expect(JSON.stringify(headers)).not.toContain('root');
    },
  );
});

describe('limits', () => {
  it.each([
    ['a large body', JSON.stringify({ ...PING, params: { a: 'x'.repeat(5 << 20) } }), {}, 413],
    ['a large body in chunks', ' '.repeat(5 << 20), { 'transfer-encoding': 'chunked' }, 413],
    ['a compression bomb', gzipSync(Buffer.alloc(64 << 20, ' ')), { 'content-encoding': 'gzip' }, 413],
    ['damaged gzip', 'nonsense', { 'content-encoding': 'gzip' }, 400],
    ['deep nesting', '['.repeat(100_000), {}, 400],
    ['a long batch', Array(101).fill(PING), {}, 400],
    [
      'bytes that are not UTF-8',
      Buffer.from('{"jsonrpc":"2.0","id":1,"method":"ping","params":{"a":"\xff"}}', 'latin1'),
      {},
      400,
    ],
  ])('refuse %s', async (_, body, headers, status) => {
    const upstream = await careless();
    const { alice } = await guarded(upstream.url);
    expect((await alice.post(body, { connection: 'keep-alive', ...headers })).status).toBe(status);
    expect(upstream.seen).toEqual([]);
  });

  it('throttle bad tokens by the address behind a trusted proxy, and never a good one', async () => {
    const { url, alice } = await guarded((await careless()).url, {
      trustedProxies: ['127.0.0.0/8'],
      limits: { failedAuthPerMinute: 2 },
    });
    const from = async (user, address) => (await user.post(PING, { 'x-forwarded-for': address })).status;
    const guesser = new User(url, 'wrong');
    const statuses = [];
    for (const forged of [1, 2, 3]) statuses.push(await from(guesser, `192.0.2.${forged}, 198.51.100.1`));
    expect(statuses).toEqual([401, 401, 429]);
    expect([await from(guesser, '198.51.100.2'), await from(alice, '198.51.100.1')]).toEqual([401, 200]);
  });

  it('cap calls in flight and open streams, and free them when the client leaves', async () => {
    const hang = ({ response }) => void openStream(response);
    const upstream = await careless({ hang, 'subscriptions/listen': hang });
    const { alice, bob } = await guarded(upstream.url, { limits: { callsInFlight: 1, streamsPerUser: 1 } });
    for (const request of [
      ['tools/call', { name: 'hang' }],
      ['subscriptions/listen', {}],
    ]) {
      const first = await alice.start(...request);
      expect([(await alice.start(...request)).status, (await bob.start(...request)).status]).toEqual([
        429, 200,
      ]);
      first.abort();
      await eventually(async () => expect((await alice.start(...request)).status).toBe(200));
    }
  });

  it('cut off a slow sender', async () => {
    const { url } = await guarded((await careless()).url, { limits: { slowSeconds: 0.2 } });
    const socket = connect(new URL(url).port, '127.0.0.1');
    socket.write(
      `POST /mcp HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer ${keyOf('alice')}\r\ncontent-type: application/json\r\ncontent-length: 99\r\n\r\n{`,
    );
    expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 408/);
    socket.destroy();
  });

  it('stop reading from the upstream for a client that does not read, then cut it off', async () => {
    let sent = 0;
    const chunk = event({ method: 'notifications/message', params: { data: 'x'.repeat(1 << 16) } });
    const upstream = await careless({
      flood({ response }) {
        openStream(response);
        const more = () => {
          while (sent < 1 << 29 && response.write(chunk)) sent += chunk.length;
          sent += chunk.length;
        };
        response.on('drain', more);
        more();
      },
    });
    const { alice } = await guarded(upstream.url, { limits: { slowSeconds: 3 } });
    (await alice.start('tools/call', { name: 'flood' })).response.pause();
    await once(upstream.got('flood')[0].response, 'close');
    expect(sent).toBeLessThan(1 << 26);
  });

  it('refuse a reply that is too large, as JSON or as an event', async () => {
    const big = said('x'.repeat(200_000));
    const upstream = await careless({
      json: () => big,
      sse: ({ response, message }) =>
        void (openStream(response) ?? response.end(event({ id: message.id, result: big }))),
    });
    const { alice } = await guarded(upstream.url, { limits: { replyBytes: 100_000 } });
    for (const name of ['json', 'sse'])
      expect((await alice.call(name)).error.message).toMatch(/larger than 100000/);
  });
});
