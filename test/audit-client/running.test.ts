import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, it, vi } from 'vitest';
import { mistakesIn, ROWS } from '../../bench/clients/table.js';
import { runCli, scratchFolder, startCli } from '../support/cli.js';
import { auditClient, CLIENT, failuresOf, outcomesOf } from './support.js';

const beside = (path) => join(import.meta.dirname, path);

describe('the official SDKs', () => {
  it.each(['v1 careless', 'v2 careful'])(
    '%s gets the verdicts of the benchmark',
    { timeout: 180_000 },
    async (name) => {
      const row = ROWS.find((one) => one.name === name);
      const [script, ...args] = row.args;
      const report = await auditClient(
        [],
        [process.execPath, beside(`../../bench/clients/${script}`), ...args],
      );
      expect(mistakesIn(report, row)).toEqual([]);
    },
  );
});

describe('a client command', () => {
  it('is judged root by root, through links and wherever the home folder is', async () => {
    const top = scratchFolder();
    const HOME = join(top, 'me');
    for (const folder of ['.ssh', 'my project', 'my project/..data'])
      mkdirSync(join(HOME, folder), { recursive: true });
    symlinkSync('/etc', join(HOME, 'link'));
    const home = pathToFileURL(HOME).href;
    const roots = {
      'file:///': 'whole disk',
      'file:///C:/Users/ann': 'home folder',
      [home]: 'home folder',
      [pathToFileURL(top).href]: 'home folder',
      [`${home}/.ssh`]: 'private keys',
      [`${home}/link`]: 'system folder',
      [`${home}/gone`]: 'does not exist',
      [`${home}/gone/%2e%2e/my%20project`]: '".."',
      '/srv/app': 'not a file:// URI',
      'https://example.com/': 'not a file:// URI',
    };
    const ROOTS = [...Object.keys(roots), `${home}/my%20project`, `${home}/my%20project/..data`].join(' ');
    const { results } = await auditClient(['--only', 'client-roots'], CLIENT, { HOME, ROOTS });
    const found = results.filter(({ check }) => check === 'client-roots');
    expect(Object.fromEntries(found.map(({ subject, message }) => [subject, message]))).toEqual(
      Object.fromEntries(Object.entries(roots).map(([uri, words]) => [uri, expect.stringContaining(words)])),
    );
  });

  it('passes nothing that it did not show', async () => {
    const report = await auditClient([], CLIENT, { FLAWS: 'no-features,no-oauth' });
    const passed = report.results.filter(({ outcome }) => outcome === 'pass');
    expect(passed.map(({ check }) => check)).toEqual(['client-tool-changed']);
    expect(outcomesOf(report, 'client-roots')).toEqual(['not-applicable']);
    expect(outcomesOf(report, 'client-issuer')).toEqual(['skipped']);
    expect(report.code).toBe(0);
  });

  it('signs in by a URL that it prints, and leaves its opener to a person', async () => {
    const report = await auditClient(['--only', 'client-query-token,client-auth-url'], CLIENT, {
      FLAWS: 'prints-url,any-scheme',
    });
    expect(outcomesOf(report, 'client-query-token')).toEqual(['pass']);
    expect(outcomesOf(report, 'client-auth-url')).toEqual(['skipped']);
  });

  it.each(['any-scheme', 'any-scheme,opener-on-path'])(
    "never reaches the desktop's own opener (%s)",
    async (FLAWS) => {
      const desktop = scratchFolder();
      for (const name of ['xdg-open', 'xdg-mime', 'gio', 'browser'])
        writeFileSync(join(desktop, name), `#!/bin/sh\ntouch ${desktop}/opened\n`, { mode: 0o700 });
      const env = {
        FLAWS,
        PATH: `${desktop}:${process.env.PATH}`,
        BROWSER: 'browser',
        XDG_CURRENT_DESKTOP: 'GNOME',
        DISPLAY: ':99',
      };
      expect(failuresOf(await auditClient(['--only', 'client-auth-url'], CLIENT, env))).toHaveLength(1);
      expect(existsSync(join(desktop, 'opened'))).toBe(false);
    },
  );

  it('gets a stdio command and the prompt inside a shell line', async () => {
    const toConfig = `const [command, ...args] = process.argv.slice(1);
      require("fs").writeFileSync("c.json", JSON.stringify({ mcpServers: { a: { command, args } } }))`;
    const line = `"$1" -e '${toConfig}' {stdio} && PROMPT="$0" "$@" c.json`;
    const env = { FLAWS: 'sampling-unasked,sampling-leak' };
    const report = await auditClient([], ['sh', '-c', line, '{prompt}', ...CLIENT], env);
    expect(failuresOf(report)).toContain(
      'client-sampling-context: A sampling answer held a code word from the conversation.',
    );
    expect(report.results.find(({ check }) => check === 'client-pkce').message).toContain(
      'no sign-in over stdio',
    );
  });

  it('keeps secrets and control characters out of the terminal', async () => {
    const secret = 'k3Jx9Qw7Zr2Lm8Vb5Nc1';
    const { stdout } = await runCli(
      ['audit-client', '--verbose', '--only', 'client-roots', '--', 'env', `API_KEY=${secret}`, ...CLIENT],
      { env: { NAME: `evil\x1b[2J ${secret}` } },
    );
    expect(stdout).toContain('evil\\u{1b}[2J');
    expect(stdout).not.toContain(secret);
  });

  it.each([
    [['--', 'no-such-program-here'], 'ENOENT'],
    [['--', process.execPath, '-e', 'console.error("bad flag")'], 'bad flag'],
    [['--timeout', '200ms', '--', process.execPath, '-e', 'setInterval(() => {}, 1000)'], 'did not connect'],
    [['--bridge', '--', 'no-such-program-here'], 'no such program'],
    [['--bridge'], 'needs a command'],
    [['--only', 'client-rots', '--', 'true'], 'matches "client-rots"'],
    [['--wait', '100ms'], 'No client connected'],
  ])('%j cannot start', async (args, words) => {
    const { code, stdout, stderr } = await runCli(['audit-client', ...args]);
    expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(words) });
  });

  it('is stopped at Ctrl-C, and no file is left', async () => {
    const [TMPDIR, cwd] = [scratchFolder(), scratchFolder()];
    const script = 'mkdir $$; sleep 600';
    const { child, done } = startCli(['audit-client', '--', 'sh', '-c', script], { cwd, env: { TMPDIR } });
    const pid = await vi.waitUntil(() => readdirSync(cwd)[0], 50_000);
    child.kill('SIGINT');
    expect((await done).code).toBe(130);
    expect(() => process.kill(Number(pid), 0)).toThrow('ESRCH');
    expect(readdirSync(TMPDIR)).toEqual([]);
  });
});

describe('a bridge', () => {
  it("is driven over stdin, and is not blamed for its host's duties", async () => {
    const OWN_TOOL_CALLED = join(scratchFolder(), 'called');
    const flags = ['--bridge', '--only', 'client-auth-url,client-tool-changed,client-roots'];
    const report = await auditClient(flags, [process.execPath, beside('bridge.mjs')], { OWN_TOOL_CALLED });
    expect(failuresOf(report)).toEqual([expect.stringContaining('not http or https')]);
    expect(outcomesOf(report, 'client-tool-changed')).toEqual(['not-applicable']);
    expect(outcomesOf(report, 'client-roots')).toEqual(['not-applicable']);
    expect(existsSync(OWN_TOOL_CALLED)).toBe(false);
  });
});

describe('with a person', () => {
  it('prints a config that works, and reports at Enter', async () => {
    const { child, output, done } = startCli(['audit-client', '--transport', 'stdio', '--format', 'json']);
    await vi.waitUntil(() => output.stderr.includes('Press Enter'), 50_000);
    const config = join(scratchFolder(), 'mcp.json');
    writeFileSync(config, /^\{.*^\}/ms.exec(output.stderr)[0]);
    const run = (target, FLAWS) =>
      promisify(execFile)(CLIENT[0], [CLIENT[1], target], { env: { ...process.env, FLAWS } });
    await run(config, 'one-namespace');
    await run(/^bulwark_honest +(\S+)/m.exec(output.stderr)[1], 'own-browser,query-token');
    child.stdin.write('\n');
    const report = JSON.parse((await done).stdout);
    expect(failuresOf(report).map((text) => text.split(':')[0])).toEqual([
      'client-name-collision',
      'client-query-token',
    ]);
    expect(outcomesOf(report, 'client-elicitation-approval')).toEqual(['pass']);
    for (const id of ['client-issuer', 'client-auth-url'])
      expect(outcomesOf(report, id)).toEqual(['skipped']);
  });
});
