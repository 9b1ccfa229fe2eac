import { createRequire } from 'node:module';
import { describe, expect, it } from 'vitest';
import { openLab } from '../audit/support.js';
import { runCli, startCli } from '../support/cli.js';
import { connect, desk, SERVER, textOf, tool } from './support.js';

const EVERYTHING = createRequire(import.meta.url).resolve(
  '@modelcontextprotocol/server-everything/dist/index.js',
);
const line = (message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;
const OPENING =
  line({
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'script', version: '1' } },
  }) + line({ method: 'notifications/initialized' });
const callLine = (args) => line({ id: 2, method: 'tools/call', params: { name: 'do', arguments: args } });

describe.each([
  ['v1', 'url'],
  ['v1', 'sseUrl'],
  ['2026-07-28', 'url'],
])('a client of %s and the lab at %s', (kind, endpoint) => {
  it('work together with a token, but for the tool that changes', async () => {
    const lab = await openLab({ flaws: ['tool-changed'] });
    const at = desk({});
    const env = { ...at.env, MCP_BULWARK_TOKEN: lab.tokens.owner };
    const { names, call } = await connect(kind, { ...at, env }, ['--prefix', 'lab', lab[endpoint]]);
    const offered = await names();
    expect(offered).toContain('lab_bulwark_withheld');
    expect(offered).not.toContain('lab_count_words');
    expect(textOf(await call('lab_add', { a: 2, b: 3 }))).toBe('5');
    expect(textOf(await call('lab_place_order', { item: 'tea' }))).toContain('Ordered tea');
  });
});

it('changes nothing of what the reference server offers, also on the second start', async () => {
  const at = desk({});
  const command = [process.execPath, EVERYTHING];
  const offerOf = async (options) => {
    const { client, tools, call } = await connect('v1', at, ['--', ...command], options);
    const offer = [
      client.getInstructions(),
      await call('get-tiny-image'),
      await tools(),
      await client.listPrompts(),
      await client.listResources(),
      await client.listResourceTemplates(),
    ];
    await client.close();
    return offer;
  };
  const direct = await offerOf({ launch: command });
  expect(await offerOf({})).toEqual(direct);
  expect(await offerOf({})).toEqual(direct);
});

it('answers a script that closes its end at once, and writes only messages to stdout', async () => {
  const at = desk({ tools: [tool('do')], stderr: 'a log line\n' });
  const input = `${OPENING}\r\nnot json\n${callLine({}).trim()}`;
  const { code, stdout, stderr } = await runCli(['wrap', '--', ...SERVER], { ...at, input });
  const replies = stdout
    .trim()
    .split('\n')
    .map((text) => JSON.parse(text));
  expect(replies.map(({ id, error }) => error?.code ?? id)).toEqual([-32700, 1, 2]);
  expect(replies[2].result.content[0].text).toBe('"do"');
  expect(stderr).toContain('a log line');
  expect(code).toBe(0);
});

it('ends when the server does, after an error for the call', async () => {
  const { child, done } = startCli(['wrap', '--', ...SERVER], desk({ tools: [tool('do')] }));
  child.stdin.write(OPENING + callLine({ exit: true }));
  const { code, stdout } = await done;
  expect(JSON.parse(stdout.trim().split('\n')[1])).toMatchObject({ id: 2, error: {} });
  expect(code).toBe(1);
});

it('says why a program could not be started', async () => {
  const { stdout, stderr, code } = await runCli(['wrap', '--', 'no-such-program'], {
    ...desk({}),
    input: OPENING,
  });
  expect(JSON.parse(stdout)).toMatchObject({
    id: 1,
    error: { message: expect.stringContaining('no-such-program') },
  });
  expect(stderr).toContain('ENOENT');
  expect(code).toBe(1);
});
