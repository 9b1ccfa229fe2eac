import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { startLab } from '../../src/lab/lab.js';
import { verifyBundle } from '../../src/report/bundle/verify.js';
import { MAIN, scratchFolder } from '../support/cli.js';
import { configWithSecrets, folderWith } from './support.js';

const example = (name) => readFileSync(new URL(`../../examples/ci/${name}`, import.meta.url), 'utf8');
const { steps } = parse(example('github-actions.yml')).jobs.check;

describe('the GitHub Actions example', () => {
  it.each([
    ['scan', 'config-secret'],
    ['audit', 'session-owner-post'],
  ])('fails %s on a flaw, and leaves what the later steps upload', async (command, flaw) => {
    const lab = await startLab({ flaws: ['session-owner-post'] });
    onTestFinished(() => lab.close());
    const cwd = folderWith({
      '.mcp.json': configWithSecrets('db'),
      'bulwark.waivers.yaml': example('bulwark.waivers.yaml'),
    });
    const temp = scratchFolder();
    mkdirSync(join(temp, 'out'));
    const { run } = steps.find((step) => step.run?.includes(`mcp-bulwark ${command}`));
    const script = run
      .replace('npx --no -- mcp-bulwark', '"$0" "$1"')
      .replace('http://127.0.0.1:3000/mcp', `${lab.url} --only session-owner-post`);
    const env = {
      ...process.env,
      RUNNER_TEMP: temp,
      MCP_BULWARK_TOKEN: lab.tokens.owner,
      MCP_BULWARK_OTHER_TOKEN: lab.tokens.other,
    };
    const exit = await new Promise((resolve) => {
      execFile('sh', ['-c', script, process.execPath, MAIN], { cwd, env }, resolve);
    });
    expect(exit).toMatchObject({ code: 1 });
    for (const name of ['report.sarif', 'report.md', 'evidence/exchanges.txt']) {
      const text = readFileSync(join(temp, 'out', name), 'utf8');
      expect(text).toMatch(new RegExp(`${flaw}:[0-9a-f]{20}`));
      expect(text).not.toContain(lab.tokens.owner);
    }
    expect((await verifyBundle(join(temp, 'out/evidence'))).manifest.command).toBe(command);
  });
});
