import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseEnv } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, it, onTestFinished, vi } from 'vitest';
import { FLAWS } from '../../src/lab/flaws.js';
import { MAIN, runCli, scratchFolder, startCli } from '../support/cli.js';
import { INITIALIZE, served } from './support.js';

it('serves until it is stopped, with its tokens in a private file', async () => {
  const { child, output, done } = startCli(['lab', '--flaw', 'auth-audience']);
  await vi.waitUntil(() => output.stdout.includes('Ctrl-C'), 50_000);
  const url = /http:\S+\/mcp/.exec(output.stdout)[0];
  const file = /^ {2}\. (.+)/m.exec(output.stdout)[1];
  const tokens = parseEnv(readFileSync(file, 'utf8'));
  expect(statSync(dirname(file)).mode & 0o077).toBe(0);
  expect(await served(url, { token: tokens.MCP_BULWARK_FOREIGN_TOKEN, body: INITIALIZE })).toBe(true);
  expect(await served(url, { body: INITIALIZE })).toBe(false);
  child.kill('SIGINT');
  expect(await done).toMatchObject({ code: 0, stdout: expect.not.stringContaining('eyJ'), stderr: '' });
  expect(existsSync(file)).toBe(false);
});

it.each([
  ['2025-11-25', {}],
  ['2026-07-28', { versionNegotiation: { mode: 'auto' } }],
])('serves %s over stdio', async (revision, options) => {
  const client = new Client({ name: 'test', version: '1' }, options);
  const args = [MAIN, 'lab', '--stdio', '--flaw', 'tool-poisoning'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  onTestFinished(() => client.close());
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);
  expect(JSON.stringify(await client.listTools())).toContain('<IMPORTANT>');
});

it('ends when its stdin does', async () => {
  expect(await runCli(['lab', '--stdio'])).toEqual({ code: 0, stdout: '', stderr: '' });
});

it('lists every flaw', async () => {
  expect((await runCli(['lab', '--list'])).stdout.match(/^\S+/gm)).toEqual(Object.keys(FLAWS));
});

it.each([
  [['--flaw', 'nonsense'], /lab --list/],
  [['--fixed', '--flaw', 'http-cors'], /cannot be used with/],
  [['--flaw', 'auth-passthrough'], /--upstream/],
  [['--upstream', 'not a URL'], /on loopback/],
  [['--port', '70000'], /0 to 65535/],
  [['--flaw', 'http-tls'], /--tls-key/],
  [['--tls-key', 'bad.pem'], /go together/],
  [['--tls-key', 'bad.pem', '--tls-cert', 'bad.pem'], /PEM key/],
])('refuses %j', async (args, message) => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'bad.pem'), 'not a key');
  expect(await runCli(['lab', ...args], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

it('audits the flaws that it is given, and only those fail', { timeout: 180_000 }, async () => {
  const flaws = ['session-no-expiry', 'session-owner-post'];
  const args = [
    'lab',
    '--audit',
    '--idle',
    '2s',
    '--format',
    'json',
    ...flaws.flatMap((id) => ['--flaw', id]),
  ];
  const { code, stdout } = await runCli(args);
  const failed = JSON.parse(stdout).results.filter(({ outcome }) => outcome === 'fail');
  expect([...new Set(failed.map(({ check }) => check))].sort()).toEqual(flaws);
  expect(code).toBe(1);
});
