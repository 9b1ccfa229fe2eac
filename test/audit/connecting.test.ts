import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { generate } from 'selfsigned';
import { describe, expect, test } from 'vitest';
import { audit, inspect } from '../../src/audit/index.js';
import { MAIN, runCli, scratchFolder } from '../support/cli.js';
import { checksWith, json, listen, openLab, resultOf, STDIO_SERVER, startMock, TOKENS } from './support.js';

const names = (definitions) => definitions.map(({ name }) => name);
const toolsOf = async (options) =>
  names((await inspect((await startMock({ auth: false, ...options })).url)).listing.tools);
const odd = (oddity) => ({ command: [process.execPath, STDIO_SERVER, oddity] });
const SSE = { 'content-type': 'text/event-stream' };

describe('replies as servers really send them', () => {
  const sent = (headers, encode) => ({
    reply: ({ response }, message, more) =>
      response.writeHead(200, { ...headers, ...more }).end(encode(JSON.stringify(message))),
  });
  const log = 'data: {"jsonrpc":"2.0","method":"notifications/message","params":{}}\n\n';

  test.each([
    [
      'Application/JSON with a charset',
      sent({ 'content-type': 'Application/JSON; charset=UTF-8' }, (text) => text),
    ],
    ['a byte order mark', sent({ 'content-type': 'application/json' }, (text) => `\ufeff${text}`)],
    ['gzip', sent({ 'content-type': 'application/json', 'content-encoding': 'gzip' }, gzipSync)],
    [
      'Brotli in SSE',
      sent({ ...SSE, 'content-encoding': 'br' }, (text) => brotliCompressSync(`data: ${text}\n\n`)),
    ],
    [
      'CRLF, comments and empty events',
      sent(
        { 'content-type': 'Text/Event-Stream;charset=utf-8' },
        (text) => `: hi\r\n\r\nid: 1\r\ndata:\r\n\r\nevent: message\r\ndata:${text}\r\n\r\n`,
      ),
    ],
    ['log messages first', sent(SSE, (text) => `${log}${log}data: ${text}\n\n`)],
    ['an event of several MB', sent(SSE, (text) => `data: ${' '.repeat(6e6)}${text}\n\n`)],
    ['an id turned into a string', sent({}, (text) => text.replace(/"id":(\d+)/, '"id":"$1"'))],
  ])('%s', async (_, options) => {
    expect(await toolsOf(options)).toEqual(['echo']);
  });

  test('a stream that stays open after the reply', async () => {
    const reply = ({ response }, message, more) =>
      response.writeHead(200, { ...SSE, ...more }).write(`data: ${JSON.stringify(message)}\n\n`);
    expect(await toolsOf({ reply })).toEqual(['echo']);
  });

  test('a stream that closes early, to be resumed', async () => {
    const pending = [];
    const reply = ({ response }, message, more) =>
      response.writeHead(200, { ...SSE, ...more }).end(`id: ${pending.push(message)}\nretry: 5\ndata:\n\n`);
    const intercept = ({ request: { headers }, response }) =>
      headers['last-event-id'] &&
      response.writeHead(200, SSE).end(`data: ${JSON.stringify(pending[headers['last-event-id'] - 1])}\n\n`);
    expect(await toolsOf({ reply, intercept })).toEqual(['echo']);
  });

  test('a server that refuses every revision but its own', async () => {
    const error = {
      code: -32602,
      message: 'Unsupported protocol version',
      data: { supported: ['2025-03-26'] },
    };
    const intercept = ({ message, response }) =>
      message?.method === 'initialize' &&
      message.params.protocolVersion !== '2025-03-26' &&
      !json(response, 400, { jsonrpc: '2.0', id: message.id, error });
    expect(await toolsOf({ intercept })).toEqual(['echo']);
  });
});

describe('redirects', () => {
  test('a 307 is followed, and the probes go to where it leads', async () => {
    const intercept = ({ request, response }) =>
      request.url === '/mcp' &&
      response.writeHead(307, { location: `http://${request.headers.host}/mcp/` }).end();
    const report = await audit({
      target: (await startMock({ intercept })).url,
      tokens: TOKENS,
      only: ['http-dns-rebinding', 'session-owner-post'],
    });
    expect([checksWith(report, 'fail'), checksWith(report, 'pass')]).toEqual([
      ['http-dns-rebinding'],
      ['session-owner-post'],
    ]);
  });

  test('another origin is never contacted', async () => {
    const elsewhere = await startMock();
    const mock = await startMock({
      intercept: ({ response }) => response.writeHead(307, { location: elsewhere.url }).end(),
    });
    await expect(audit({ target: mock.url, tokens: TOKENS })).rejects.toMatchObject({ code: 'redirected' });
    expect(elsewhere.requests).toEqual([]);
  });

  test('nor is a message endpoint on another origin', async () => {
    const elsewhere = await startMock();
    const intercept = ({ method, response }) =>
      method === 'GET'
        ? response.writeHead(200, SSE).write(`event: endpoint\ndata: ${elsewhere.url}\n\n`)
        : response.writeHead(405).end();
    await expect(audit({ target: (await startMock({ intercept })).url, tokens: TOKENS })).rejects.toThrow(
      'another origin',
    );
    expect(elsewhere.requests).toEqual([]);
  });
});

describe('listings', () => {
  const paged = (pages) => ({ methods: { 'tools/list': ({ cursor = 'first' }) => pages[cursor] } });
  const page = (name, nextCursor) => ({ tools: [{ name }], nextCursor });

  test('every page is read, also after an empty cursor', async () => {
    expect(await toolsOf(paged({ first: page('a', '2'), 2: page('b', ''), '': page('c') }))).toEqual([
      'a',
      'b',
      'c',
    ]);
  });

  test('a cursor that never advances ends the list, which is then incomplete', async () => {
    const mock = await startMock({ auth: false, ...paged({ first: page('a', 'x'), x: page('b', 'x') }) });
    const { code, stdout, stderr } = await runCli(['inspect', mock.url, '--format', 'json']);
    expect([code, names(JSON.parse(stdout).tools)]).toEqual([3, ['a', 'b']]);
    expect(stderr).toContain('repeats a cursor');
    expect((await runCli(['audit', mock.url, '--only', 'tool-*'])).code).toBe(3);
  });

  test('a list without end stops at the limit', async () => {
    const mock = await startMock({
      auth: false,
      methods: { 'tools/list': ({ cursor = '0' }) => page(cursor, `${Number(cursor) + 1}`) },
    });
    expect((await inspect(mock.url)).notes).toEqual([
      { message: expect.stringContaining('2000 pages'), incomplete: true },
    ]);
  });

  test('a declared list that is not implemented costs nothing else', async () => {
    const methods = { 'resources/list': () => ({ resources: [{ name: 'r', uri: 'a:b' }] }) };
    const { listing, notes } = await inspect(
      (await startMock({ auth: false, methods, capabilities: { tools: {}, prompts: {}, resources: {} } }))
        .url,
    );
    expect([names(listing.tools), names(listing.resources)]).toEqual([['echo'], ['r']]);
    expect(notes).toEqual([{ message: expect.stringContaining('prompts/list') }]);
  });

  test('a list that was not declared is read, and fails its check', async () => {
    const mock = await startMock({
      auth: false,
      methods: { 'prompts/list': () => ({ prompts: [{ name: 'p' }] }) },
    });
    expect(
      resultOf(await audit({ target: mock.url, only: ['capability-*'] }), 'capability-undeclared'),
    ).toMatchObject({ outcome: 'fail', subject: 'prompts' });
  });

  test('inspect shows everything, and hidden characters too', async () => {
    const tools = [
      {
        name: 'add',
        description: 'Adds.\n\x1b[8mSecret',
        inputSchema: { properties: { a: {}, b: {} }, required: ['a'] },
      },
    ];
    const { stdout } = await runCli([
      'inspect',
      (await startMock({ auth: false, methods: { 'tools/list': () => ({ tools }) } })).url,
    ]);
    expect(stdout).toBe(
      'mock 1 (Streamable HTTP, revision 2025-06-18)\n\nTools (1)\n  add(a, b?)\n    Adds.\n    \\u{1b}[8mSecret\n\nPrompts (0)\n\nResources (0)\n',
    );
  });
});

describe('stdio', () => {
  test('a banner and other JSON are skipped, and noted once', async () => {
    const { listing, notes } = await inspect(odd('banner'));
    expect([listing.instructions, names(listing.tools), notes.length]).toEqual(['Be brief.', ['echo'], 1]);
  });

  test('a line of 1 MB', async () => {
    expect((await inspect(odd('long-line'))).listing.tools[0].description).toHaveLength(1024 * 1024);
  });

  test.each([
    ['exits-on-discover', ['2024-11-05']],
    ['modern-only', ['2026-07-28']],
  ])('a server that is %s', async (oddity, revisions) => {
    const report = await audit({ target: odd(oddity) });
    expect(report.servers).toMatchObject([{ transport: 'stdio', revisions }]);
    expect([...checksWith(report, 'fail'), ...checksWith(report, 'error')]).toEqual([]);
  });

  test('both eras of the official SDK', async () => {
    const report = await audit({
      target: { command: [process.execPath, MAIN, 'lab', '--stdio', '--fixed'] },
    });
    expect(report.servers[0].revisions).toEqual(['2025-11-25', '2026-07-28']);
  });

  test('a request that the client did not declare fails', async () => {
    expect(resultOf(await audit({ target: odd('asks-for-roots') }), 'capability-undeclared')).toMatchObject({
      outcome: 'fail',
      subject: 'roots/list',
    });
  });

  test("the server does not get the auditor's tokens", async () => {
    const { stdout } = await runCli(['inspect', '--', ...odd('shows-env').command], {
      env: { MCP_BULWARK_TOKEN: 'secret-token', KEPT: '1' },
    });
    expect(stdout).toContain('KEPT');
    expect(stdout).not.toContain('MCP_BULWARK');
  });
});

describe('credentials and routes', () => {
  const keyed = () =>
    startMock({
      auth: false,
      intercept: ({ request: { headers }, response }) =>
        (headers['x-api-key'] !== 'key-1a2b3c4d' || headers['x-tenant'] !== 'acme') &&
        response.writeHead(401).end(),
    });

  test.each([
    [['--auth-header', 'X-API-Key'], { MCP_BULWARK_TOKEN: 'key-1a2b3c4d' }],
    [['-H', 'X-API-Key: $KEY'], { KEY: 'key-1a2b3c4d' }],
  ])('a key in a header of its own is the identity: %j', async (flags, env) => {
    const { stdout } = await runCli(
      [
        'audit',
        (await keyed()).url,
        '-H',
        'X-Tenant: acme',
        '--only',
        'auth-required',
        '--format',
        'json',
        ...flags,
      ],
      { env },
    );
    expect(resultOf(JSON.parse(stdout), 'auth-required').outcome).toBe('pass');
  });

  test('a token file from PowerShell, with its scheme', async () => {
    const file = join(scratchFolder(), 'token');
    writeFileSync(file, `\ufeffBearer ${TOKENS.owner}\r\n`, 'utf16le');
    expect(
      (await runCli(['inspect', (await startMock()).url], { env: { MCP_BULWARK_TOKEN_FILE: file } })).code,
    ).toBe(0);
  });

  test('a private CA', async () => {
    const pem = await generate([{ name: 'commonName', value: '127.0.0.1' }], {
      algorithm: 'sha256',
      extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
    });
    const { url } = await openLab({
      auth: false,
      flaws: ['http-dns-rebinding'],
      tls: { key: pem.private, cert: pem.cert },
    });
    expect(await runCli(['audit', url])).toMatchObject({ code: 2, stderr: expect.stringContaining('--ca') });
    const file = join(scratchFolder(), 'ca.pem');
    writeFileSync(file, `My CA\r\n${pem.cert}`);
    const { stdout } = await runCli([
      'audit',
      url,
      '--ca',
      file,
      '--only',
      'http-dns-rebinding',
      '--format',
      'json',
    ]);
    expect(resultOf(JSON.parse(stdout), 'http-dns-rebinding')).toMatchObject({
      outcome: 'fail',
      severity: 'low',
    });
  });

  test('HTTP_PROXY is used, and NO_PROXY is heeded', async () => {
    const { url } = await startMock();
    const tunnels = [];
    const server = createServer().on('connect', (request, socket) => {
      tunnels.push(request.url);
      const onward = connect(new URL(url).port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
      socket
        .on('error', () => {})
        .pipe(onward.on('error', () => {}))
        .pipe(socket);
    });
    const env = {
      HTTP_PROXY: (await listen(server)).url.replace('/mcp', ''),
      MCP_BULWARK_TOKEN: TOKENS.owner,
    };
    expect((await runCli(['inspect', url], { env: { ...env, NO_PROXY: '127.0.0.1' } })).code).toBe(0);
    expect(tunnels).toEqual([]);
    const { stdout } = await runCli(
      ['audit', 'http://mcp.example.test/mcp', '--only', 'http-tls', '--format', 'json'],
      { env },
    );
    expect(tunnels[0]).toBe('mcp.example.test:80');
    expect(resultOf(JSON.parse(stdout), 'http-tls')).toMatchObject({ outcome: 'fail', severity: 'high' });
  });
});
