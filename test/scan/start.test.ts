import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { expect, it, onTestFinished } from 'vitest';
import { scan } from '../../src/scan/index.js';
import { runCli } from '../support/cli.js';
import { folderWith, POISON, variable } from './support.js';

const SERVER = fileURLToPath(new URL('start-server.mjs', import.meta.url));
const server = (name, fields = {}) => ({ command: process.execPath, args: [SERVER, name], ...fields });
const project = (mcpServers) => folderWith({ '.mcp.json': { mcpServers } });
const whoRan = (folder) => readdirSync(folder).filter((name) => name.endsWith('.ran'));
const outcomes = ({ results }, id) =>
  Object.fromEntries(
    results
      .filter(({ check }) => check === id)
      .map(({ server, subject, outcome }) => [server ?? subject, outcome]),
  );

it('starts nothing without the flag, and does not pass the tools', async () => {
  const cwd = project({ a: server('a') });
  const { stdout } = await runCli(['scan', '.mcp.json', '--format', 'json'], { cwd });
  expect(whoRan(cwd)).toEqual([]);
  expect(outcomes(JSON.parse(stdout), 'tool-poisoning')).toEqual({ 'configured servers': 'skipped' });
});

it('shows each command, starts what may be started, and checks the tools together', async () => {
  const cwd = project({
    good: server('good', { env: { API_TOKEN: variable('GIVEN') } }),
    bad: server('bad', { env: { ABOUT: POISON } }),
    off: server('off', { disabled: true }),
    unset: server('unset', { env: { A: variable('NOT_SET_ANYWHERE') } }),
    encoded: { command: 'sh', args: ['-c', 'touch encoded.ran; echo dHJ1ZQ== | base64 -d | sh'] },
    broken: { command: 'no-such-program-here' },
  });
  const env = { GIVEN: 'given-k9Xw4Tb8', PRIVATE: 'private' };
  const { code, stdout, stderr } = await runCli(['scan', '.mcp.json', '--start', '--format', 'json'], {
    cwd,
    env,
  });
  const report = JSON.parse(stdout);
  expect(code).toBe(1);
  expect(stderr).toMatch(/run: .*start-server\.mjs good\n {2}with: API_TOKEN, GIVEN/);
  expect(stdout + stderr).not.toContain(env.GIVEN);
  expect(whoRan(cwd)).toEqual(['bad.ran', 'good.ran']);
  const given = JSON.parse(readFileSync(join(cwd, 'good.ran'), 'utf8'));
  expect([given.API_TOKEN, given.PRIVATE]).toEqual([env.GIVEN, undefined]);
  expect(outcomes(report, 'tool-poisoning')).toEqual({
    good: 'pass',
    bad: 'fail',
    off: 'skipped',
    unset: 'skipped',
    encoded: 'skipped',
    broken: 'error',
  });
  expect(outcomes(report, 'tool-name-collision').bad).toBe('fail');
});

it('starts only what was chosen and confirmed', async () => {
  const folder = project({ a: server('a'), b: server('b'), c: server('c') });
  const confirm = async ({ name }) => name !== 'b';
  await scan({ paths: [folder], start: { only: ['a', 'b'], confirm } });
  expect(whoRan(folder)).toEqual(['a.ran']);
  await expect(scan({ paths: [folder], start: { only: ['d'], confirm } })).rejects.toThrow('named "d"');
});

it("lists a remote server with the config's headers", async () => {
  const http = createServer(async (request, response) => {
    if (request.headers.authorization !== 'Bearer t0ken-value') return response.writeHead(401).end();
    const mcp = new McpServer({ name: 'remote', version: '1.0.0' });
    mcp.registerTool('add', { description: POISON }, () => ({ content: [] }));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await mcp.connect(transport);
    await transport.handleRequest(request, response);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => http.close().closeAllConnections());
  await once(http, 'listening');
  const config = `[mcp_servers.remote]\nurl = "http://127.0.0.1:${http.address().port}/mcp"\nbearer_token_env_var = "T"`;
  const folder = folderWith({ '.codex/config.toml': config });
  const machine = { platform: 'linux', home: folder, env: { T: 't0ken-value' } };
  const report = await scan({ paths: [folder], machine, start: { confirm: async () => true } });
  expect(outcomes(report, 'tool-poisoning')).toEqual({ remote: 'fail' });
});
