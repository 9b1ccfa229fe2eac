import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { flowsFileSchema } from '../src/audit/state/flows/schema.js';
import { loadConfig } from '../src/guard/config/load.js';
import { parseWaivers } from '../src/report/waivers.js';
import { openLab } from './audit/support.js';
import { MAIN, runCli, scratchFolder } from './support/cli.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const PAGES = [
  'README.md',
  'SECURITY.md',
  ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`),
].filter((page) => page.endsWith('.md'));
const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');
const blocksOf = (page, language) =>
  [...textOf(page).matchAll(/^```(\w+)\n(.*?)^```/gms)]
    .filter((block) => block[1] === language)
    .map((block) => block[2]);

const commandsOf = (page) =>
  blocksOf(page, 'sh')
    .flatMap((block) => block.replaceAll('\\\n', '').split('\n'))
    .flatMap((line) => /(?:^|npx )(mcp-bulwark .*?)(?: +#.*)?$/.exec(line)?.[1] ?? []);

/** Commands that name something which only the reader has. They must get as far as asking for it. */
const NEEDS = [
  [/audit-client .*-- /, /never|no such program|did not|could not/i],
  [/^mcp-bulwark pin$/, /nothing is pinned yet/],
  [/--login|--client-credentials/, /authorization server|token|CLIENT_SECRET/i],
  [/list_issues|--prompt review|find_user|read_file/, /no (tool|prompt) named/],
];

/** Commands that run until they are stopped, and what they print once they are up. */
const SERVES = [
  [/^mcp-bulwark guard (?!.*--(check|import))/, /listening/],
  [/^mcp-bulwark lab (?!.*--(audit|list))/, /http:\/\/127/],
  [/^mcp-bulwark audit-client(?!.* -- )/, /http:\/\/127|mcpServers/],
];

/** A project with the files that the pages speak of. `server.js` is the lab's correct server; `client.js` and `npx` do nothing. */
async function project(lab) {
  const folder = scratchFolder();
  const listing = JSON.stringify({ tools: [{ name: 'echo', inputSchema: { type: 'object' } }] });
  const config = JSON.stringify({
    mcpServers: { notes: { command: 'node', args: ['./server.js', 'notes'] } },
  });
  const files = {
    'bin/mcp-bulwark': `#!/bin/sh\nexec "${process.execPath}" "${MAIN}" "$@"\n`,
    'server.js': `process.argv = ['', '', 'lab', '--stdio', '--fixed'];\nimport(${JSON.stringify(MAIN)});\n`,
    'server/index.js': 'export {};\n',
    'client.js': '',
    'bin/npx': '#!/bin/sh\n',
    'docs/a.txt': '',
    'bulwark.yaml': stringify({ upstream: { url: lab.url }, store: 'memory' }),
    '.mcp.json': config,
    '.cursor/mcp.json': config,
    ...Object.fromEntries(['a', 'b', 'mail'].map((name) => [`${name}.json`, listing])),
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: 0o755 });
  }
  const { stdout: report } = await runCli(['scan', 'a.json', '--format', 'json'], { cwd: folder });
  for (const name of ['audit', 'scan', 'client', 'earlier', 'later'])
    writeFileSync(join(folder, `${name}.json`), report);
  return folder;
}

/** Gives the exit code and the output or, once `ready` has been printed, `serving`. */
async function run(command, cwd, ready) {
  const env = {
    PATH: [join(cwd, 'bin'), dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: cwd,
    TMPDIR: cwd,
  };
  const child = spawn('sh', ['-c', `exec ${command}`], { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  onTestFinished(() => void child.kill());
  let output = '';
  let serving = false;
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      output += chunk;
      if (!serving && ready?.test(output)) serving = child.kill();
    });
  }
  const [code] = await once(child, 'close');
  return { code: serving ? 'serving' : code, output };
}

describe.each(PAGES)('%s', (page) => {
  if (commandsOf(page).length > 0) {
    test('its commands run', { timeout: 300_000 }, async () => {
      const lab = await openLab({ auth: false, requestsPerMinute: 100_000 });
      const folder = await project(lab);
      for (const shown of commandsOf(page)) {
        const command = shown
          .replace(/https?:\/\/[\w.:]+\/mcp/g, lab.url)
          .replace(/https:\/\/[\w.]+/g, lab.issuer.url)
          .replace(/port \d+/, (flag) => (shown.includes(' lab ') ? 'port 0' : flag))
          .replace(/^mcp-bulwark guard /, '$&--listen 127.0.0.1:0 ');
        const [ready, need] = [SERVES, NEEDS].map(
          (table) => table.find(([pattern]) => pattern.test(shown))?.[1],
        );
        const { code, output } = await run(command, folder, ready);
        const said = `${shown}\n${output.slice(-1000)}`;
        if (need && code === 2) expect(output, said).toMatch(need);
        else expect(ready ? ['serving'] : [0, 1, 3], said).toContain(code);
      }
    });
  }

  test.each(blocksOf(page, 'yaml').map((text) => [text.split('\n')[0], text]))(
    'its file "%s" loads',
    async (_, text) => {
      const value = parse(text);
      const file = join(scratchFolder(), 'shown.yaml');
      writeFileSync(file, text);
      if (value.flows) expect(flowsFileSchema.safeParse(value).error).toBeUndefined();
      else if (value.waivers) expect(await parseWaivers(file, text)).not.toEqual([]);
      else if (value.servers) {
        // No check matches, so it stops after reading the file and before it contacts anything.
        const { stderr } = await runCli(['audit', '--config', file, '--only', 'none']);
        expect(stderr).toMatch(/^error: \w+ was not audited/);
      } else if (Array.isArray(value)) {
        const config = join(dirname(file), 'bulwark.yaml');
        const handles = {
          [value[0].kind]: { used: [{ tool: 'a', argument: 'b' }], sharedWith: { claim: 'org_id' } },
        };
        writeFileSync(
          config,
          stringify({
            upstream: { url: 'http://127.0.0.1:1/' },
            publicUrl: 'http://127.0.0.1:2/mcp',
            auth: { issuer: 'http://127.0.0.1:1' },
            handles,
          }),
        );
        expect(await runCli(['guard', '--config', config, '--import', file])).toMatchObject({ code: 0 });
      } else {
        writeFileSync(file, stringify({ upstream: { url: 'http://127.0.0.1:1/' }, ...value }));
        expect(await loadConfig(file)).toHaveProperty('config.limits');
      }
    },
  );

  test('its links lead somewhere', () => {
    const targets = [
      ...textOf(page)
        .replace(/^```.*?^```/gms, '')
        .matchAll(/\]\((?!https?:)([^)#]+)[^)]*\)/g),
    ].map((link) => link[1]);
    expect(targets.filter((target) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([]);
  });
});
