import { execSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { audit } from '../../src/audit/index.js';
import { mayShareHost, sharesHost } from '../../src/audit/inputs/reach.js';
import { INPUT_CHECKS } from '../../src/audit/inputs/registry.js';
import { checksWith, resultOf, startMock } from '../audit/support.js';
import { runCli, scratchFolder } from '../support/cli.js';
import { probe, serveTool } from './support.js';

const ALL = INPUT_CHECKS.map(({ id }) => id);
const PROBES = ALL.filter((id) => id.startsWith('input-'));
const echo = ({ value }) => value;

test('without --call nothing is called, and every check is skipped', async () => {
  const { url, received } = await serveTool({ run: echo });
  const { results } = await audit({ target: url, only: ALL });
  expect(received).toEqual([]);
  expect(results.filter(({ outcome }) => outcome !== 'skipped')).toEqual([]);
});

test.each(PROBES)('%s sends nothing to a tool that may write, without --probe-writes', async (check) => {
  const result = await probe(check, { run: echo, readOnly: false }, { root: scratchFolder() });
  expect(result).toMatchObject({
    outcome: 'skipped',
    message: expect.stringContaining('--probe-writes'),
    received: [],
  });
});

test.each(['input-path', 'input-shell', 'input-url'])(
  '%s is no pass on a server that may run elsewhere',
  async (check) => {
    const result = await probe(check, { run: echo }, { sameHost: false, root: scratchFolder() });
    expect(result).toMatchObject({ outcome: 'skipped', message: expect.stringContaining('--same-host') });
  },
);

test.each(PROBES)('%s is no pass on a tool that refuses everything', async (check) => {
  const run = () => {
    throw new Error('No API key is set');
  };
  expect((await probe(check, { run }, { root: scratchFolder() })).outcome).toBe('skipped');
});

test.each([
  [{ launch: { command: ['node', 'server.js'] } }, true, true],
  [{ launch: { command: ['/usr/bin/docker', 'run', '-i', 'image'] } }, false, true],
  [{ launch: { command: ['sh', '-c', 'podman run -i image'] } }, false, true],
  [{ launch: { command: ['npx', 'mcp-remote@0.1.16', 'https://example.invalid'] } }, false, true],
  [{ url: new URL('http://localhost:3000') }, false, true],
  [{ url: new URL('https://example.invalid') }, false, false],
])('where a server runs (%#)', (dialer, shares, mayShare) => {
  expect([sharesHost, mayShareHost].map((test) => test({ dialer, options: {} }))).toEqual([shares, mayShare]);
});

test('a server that stops answering is an error', async () => {
  const run = ({ value }) => (value === 'bulwark' ? 'Fine.' : new Promise(() => {}));
  expect((await probe('input-shell', { run }, { timeoutMs: 2000 })).outcome).toBe('error');
});

test('a reset is a refusal while the server still serves', async () => {
  const run = ({ value }, { request }) => (value === 'bulwark' ? 'Fine.' : request.socket.destroy());
  expect((await probe('input-shell', { run })).outcome).toBe('pass');
});

const servePrompt = () =>
  startMock({
    auth: false,
    capabilities: { prompts: {} },
    methods: {
      'prompts/list': () => ({
        prompts: [{ name: 'review', arguments: [{ name: 'branch', required: true }] }],
      }),
      'prompts/get': ({ arguments: { branch } }) => ({
        messages: [
          {
            role: 'user',
            content: {
              type: 'text',
              text: String(execSync(`echo "Review ${branch}" || true`, { stdio: 'pipe' })),
            },
          },
        ],
      }),
    },
  });

test('a prompt is probed only when it is named, on the command line or in a settings file', async () => {
  const { url, requests } = await servePrompt();
  expect(checksWith(await audit({ target: url, only: ALL }), 'fail')).toEqual([]);
  expect(requests.filter(({ message }) => message?.method === 'prompts/get')).toEqual([]);

  const config = join(scratchFolder(), 'audit.yaml');
  writeFileSync(config, `servers: { one: { url: "${url}", prompt: [review], sameHost: true, root: . } }`);
  for (const args of [
    ['--prompt', 'review={"branch":"main"}', url],
    ['--config', config],
  ]) {
    const { code, stdout } = await runCli([
      'audit',
      '--format',
      'json',
      '--only',
      'input-shell,input-schema',
      ...args,
    ]);
    expect(code).toBe(1);
    for (const check of ['input-shell', 'input-schema'])
      expect(resultOf(JSON.parse(stdout), check)).toMatchObject({
        outcome: 'fail',
        subject: 'prompt review',
      });
  }
});

test.each([
  [{ prompts: [{ name: 'reveiw' }] }, /no prompt named "reveiw"/],
  [{ resources: [{ name: 'docs' }] }, /no resource named "docs"/],
  [{ root: '/no/such/folder' }, /no such file or folder/],
  [{ root: process.execPath }, /not a folder/],
  [{ root: '/' }, /Nothing is outside/],
])('a mistaken option stops the audit (%#)', async (options, message) => {
  await expect(audit({ target: (await servePrompt()).url, ...options })).rejects.toThrow(message);
});
