import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { json, openLab, STDIO_SERVER, startMock, TOKENS } from './support.js';

async function expectRefusal(args, message, env = {}) {
  const { code, stdout, stderr } = await runCli(['audit', ...args], { env });
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/\n\s+at .*:\d+/);
  return stderr;
}

describe('options', () => {
  const url = 'http://127.0.0.1:1/mcp';

  test.each([
    [[], 'There is no target'],
    [['localhost:3000/mcp'], 'not an http:// or https:// URL'],
    [['node', 'server.js'], 'put -- before a command'],
    [['http://bob:hunter2@127.0.0.1:1/'], 'user name or password'],
    [[url, '--call', 'add={a:1}'], 'JSON object'],
    [[url, '--expiry', 'soon'], 'such as 30s'],
    [[url, '--only', 'sesion-*'], 'No check of this command matches'],
    [[url, '-H', 'Authorization: Bearer abc'], 'MCP_BULWARK_TOKEN'],
    [[url, '-H', 'X-Tenant: $UNSET_NAME'], 'UNSET_NAME, which is not set'],
    [[url, '--ca', STDIO_SERVER], 'no certificate'],
  ])('%j', async (args, message) => {
    expect(await expectRefusal(args, message)).not.toContain('hunter2');
  });
});

describe('tokens and tools', () => {
  test('an expired token, two tokens for one user, and a narrow token for another', async () => {
    const { url, tokens, issuer } = await openLab();
    const expired = await issuer.mint({ user: 'ann', audience: url, scopes: [], lifetimeSeconds: -60 });
    await expectRefusal([url], 'MCP_BULWARK_TOKEN expired', { MCP_BULWARK_TOKEN: expired });
    await expectRefusal([url], 'same user', {
      MCP_BULWARK_TOKEN: tokens.owner,
      MCP_BULWARK_OTHER_TOKEN: tokens.narrow,
    });
    await expectRefusal([url], 'not for the same user', {
      MCP_BULWARK_TOKEN: tokens.owner,
      MCP_BULWARK_NARROW_TOKEN: tokens.other,
    });
  });

  test('no token, a wrong token, and an unknown tool', async () => {
    const mock = await startMock();
    await expectRefusal([mock.url], 'Put a token in MCP_BULWARK_TOKEN');
    await expectRefusal([mock.url], 'refused the token', { MCP_BULWARK_TOKEN: 'wrong-token' });
    await expectRefusal([mock.url, '--call', 'ehco'], 'It lists: echo', { MCP_BULWARK_TOKEN: TOKENS.owner });
    expect(mock.sessions.size).toBe(0);
  });
});

describe('HTTP servers', () => {
  const endless =
    (type, chunk) =>
    ({ response }) => {
      const pump = () => {
        while (response.write(chunk));
      };
      response.writeHead(200, { 'content-type': type }).on('drain', pump);
      pump();
    };
  const bomb = gzipSync(Buffer.alloc(64 * 1024 * 1024, ' '));

  test.each([
    [
      'a web page',
      ({ response }) => response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Hi</h1>'),
      'not an MCP endpoint (HTTP 200, text/html)',
    ],
    ['another JSON API', ({ response }) => json(response, 200, { ok: true }), 'not an MCP endpoint'],
    ['a wrong path', ({ response }) => response.writeHead(404).end(), 'most servers use /mcp'],
    [
      'a redirect loop',
      ({ response }) => response.writeHead(307, { location: '/mcp' }).end(),
      'redirects to /mcp',
    ],
    ['a server error', ({ response }) => response.writeHead(502).end(), 'HTTP 502'],
    ['not HTTP', ({ request }) => request.socket.end('SSH-2.0\r\n'), 'Cannot connect'],
    ['an endless body', endless('application/json', ' '.repeat(65_536)), 'limit of 32 MiB'],
    ['an endless event', endless('text/event-stream', 'x'.repeat(65_536)), 'limit of 32 MiB'],
    [
      'a compression bomb',
      ({ response }) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(bomb),
      'limit of 32 MiB',
    ],
  ])('%s', async (_, answer, message) => {
    await expectRefusal([(await startMock({ intercept: (call) => [answer(call)] })).url], message);
  });

  test.each([
    ['never answers', () => {}],
    [
      'sends only comments',
      ({ response }) => response.writeHead(200, { 'content-type': 'text/event-stream' }).write(': wait\n\n'),
    ],
  ])('a server that %s', async (_, answer) => {
    await expectRefusal(
      [(await startMock({ intercept: (call) => [answer(call)] })).url, '--timeout', '300ms'],
      'within 0.3 s',
    );
  });

  test('a refused connection', async () => {
    const mock = await startMock();
    mock.stop();
    await expectRefusal([mock.url], 'the connection was refused');
  });

  test.each([
    ['hangs', ({ mock }) => mock.requests.length > 8],
    ['dies', ({ mock }) => mock.requests.length > 8 && !mock.stop()],
  ])('a server that %s part-way', async (_, intercept) => {
    const mock = await startMock({ intercept });
    const { code, stdout } = await runCli(['audit', mock.url, '--timeout', '1s', '--fail-on', 'critical'], {
      env: { MCP_BULWARK_TOKEN: TOKENS.owner },
    });
    expect(code).toBe(3);
    expect(stdout).toContain('stopped answering');
  });
});

describe('stdio servers', () => {
  const odd = (oddity) => ['--', process.execPath, STDIO_SERVER, oddity];

  test('a program that does not exist', async () => {
    await expectRefusal(['--', 'no-such-program-here'], 'there is no such program');
  });

  test("a crash shows the server's last words, without its secrets or escapes", async () => {
    const stderr = await expectRefusal(odd('crashes'), 'exited with code 7', {
      SERVICE_API_KEY: 'q8Zr2LmX0vB7',
    });
    expect(stderr).toContain('the key [redacted] is wrong \\u{1b}[2J');
  });

  test('a hang', async () => {
    await expectRefusal(['--timeout', '200ms', ...odd('hangs')], 'no reply within');
  });

  test('a flood', async () => {
    await expectRefusal(odd('floods'), 'limit of 32 MiB');
  });
});
