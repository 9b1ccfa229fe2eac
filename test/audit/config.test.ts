import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, scratchFolder } from '../support/cli.js';
import { openLab, resultsOf, STDIO_SERVER, startMock, TOKENS } from './support.js';

function run(yaml, env, ...flags) {
  const file = join(scratchFolder(), 'audit.yaml');
  writeFileSync(file, yaml);
  return runCli(['audit', '--config', file, '--format', 'json', ...flags], { env });
}

test('several servers make one report, each with its own tokens and settings', async () => {
  const lab = await openLab({ flaws: ['handle-owner'] });
  const { code, stdout } = await run(
    `defaults:
  only: [handle-owner, tool-*]
servers:
  notes:
    url: ${lab.url}
    tokens: { owner: ANN, other: BOB }
    call:
      create_note: { text: "a {{marker}}" }
      read_note:
    timeout: 20s
  local:
    command: [${process.execPath}, ${STDIO_SERVER}, banner]
`,
    { ANN: lab.tokens.owner, BOB: lab.tokens.other },
  );
  const report = JSON.parse(stdout);
  expect(report.servers).toMatchObject([
    { name: 'notes', transport: 'http' },
    { name: 'local', transport: 'stdio' },
  ]);
  expect(resultsOf(report, 'handle-owner')).toMatchObject([
    { server: 'notes', outcome: 'fail' },
    { server: 'local', outcome: 'not-applicable' },
  ]);
  expect(code).toBe(1);
});

test('a token reaches only the server that names it, and a server that is not audited is no clean result', async () => {
  const [first, second] = [await startMock(), await startMock()];
  const yaml = `servers:\n  a: { url: "${first.url}", tokens: { owner: MCP_BULWARK_TOKEN } }\n  b: { url: "${second.url}" }\n`;
  const { code, stdout } = await run(yaml, { MCP_BULWARK_TOKEN: TOKENS.owner }, '--only', 'auth-required');
  expect(second.requests.filter(({ request }) => request.headers.authorization)).toEqual([]);
  expect(JSON.parse(stdout).notes).toEqual([
    { message: expect.stringContaining('b was not audited'), incomplete: true },
  ]);
  expect(code).toBe(3);
});

test('every mistake is named with its line, and a pasted token is not shown', async () => {
  const { code, stderr } = await run(
    'servers:\n  a:\n    url: http://127.0.0.1:1/\n    expiry: soon\n    lod: true\n    tokens: { owner: eyJhbGci.secret }\n',
  );
  expect(code).toBe(2);
  expect(stderr).toMatch(
    /line 4, .*expiry: Give a time.*\n.*line 5, .*lod: unknown key.*\n.*line 6, .*never the token/,
  );
  expect(stderr).not.toContain('eyJ');
});
