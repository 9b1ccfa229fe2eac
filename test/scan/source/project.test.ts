import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { scanSource } from '../../../src/scan/source/index.js';
import { runCli, scratchFolder } from '../../support/cli.js';

const PING = `import subprocess

@mcp.tool()
def ping(host: str):
    subprocess.run(f"ping {host}", shell=True)
`;

function folderWith(files) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const failuresIn = (results, prefix = '') =>
  results
    .filter(({ outcome }) => outcome === 'fail')
    .map(({ check, location }) => `${check} ${location.file.slice(prefix.length)}:${location.line}`);

async function scan(files) {
  const folder = folderWith(files);
  const report = await scanSource(
    Object.keys(files).map((relative) => ({ file: join(folder, relative), relative })),
  );
  return { ...report, failures: failuresIn(report.results, `${folder}/`) };
}

async function scanByCli(files, ...flags) {
  const { code, stdout } = await runCli(['scan', '.', '--format', 'json', ...flags], {
    cwd: folderWith(files),
  });
  const report = JSON.parse(stdout);
  return { ...report, code, failures: failuresIn(report.results) };
}

test('the command points at the line, honours .gitignore, and says what it left out', async () => {
  const files = {
    '.gitignore': 'old/\n',
    'server.py': PING,
    'old/server.py': PING,
    'tests/server.py': PING,
    'vendor/server.py': PING,
    'stubs.py': `# @generated\n${PING}`,
    'Gemfile.lock': 'GEM\n  specs:\n    mcp (0.22.0)\n',
  };
  const { code, failures, notes } = await scanByCli(files);
  expect([code, failures]).toEqual([1, ['source-shell server.py:5', 'source-advisory Gemfile.lock:3']]);
  expect(notes.map(({ message }) => message).join()).toContain('generated 1, tests 1, vendored 1');
  expect((await scanByCli(files, '--include-tests')).failures).toContain('source-shell tests/server.py:5');
});

test('a build is read only where there is no other source', async () => {
  expect((await scan({ 'dist/server.py': PING })).failures).toHaveLength(1);
  expect((await scan({ 'dist/server.py': PING, 'server.py': PING })).failures).toEqual([
    'source-shell server.py:5',
  ]);
});

test('a file that does not parse is reported, and the rest go on', async () => {
  const broken = 'const fine = 1;\nfunction (((( {\n';
  const { failures, notes } = await scan({ 'a.ts': broken, 'package-lock.json': '{', 'server.py': PING });
  expect(failures).toEqual(['source-shell server.py:5']);
  expect(notes.map(({ incomplete, location }) => [incomplete, location.line])).toEqual([
    [true, 1],
    [true, 2],
  ]);
  expect((await scanByCli({ 'mcp.ts': `import 'mcp';\n${broken}` })).code).toBe(3);
});

test.each([
  [
    'a.cs',
    '#:package ModelContextProtocol\nList<int> none = [];\nFill(\n#if NET\n1,\n#else\n2,\n#endif\n[]);',
  ],
  ['a.tsx', "export type * from 'mcp';\nlet all: import('fs').Dirent[];\nconst a = <b>Tools & more</b>;"],
  ['a.rb', 'def mcp = raise NotImplementedError, "later"\n'],
  ['a.go', 'package mcp\n\nvar on = new(len(all) > 0)\n'],
])('%s: valid syntax that the grammar lacks is no error', async (name, text) => {
  expect((await scan({ [name]: text })).notes).toEqual([]);
});

test.each([
  ['CRLF', Buffer.from(PING.replaceAll('\n', '\r\n'))],
  ['CR', Buffer.from(PING.replaceAll('\n', '\r'))],
  ['a BOM', Buffer.from(`\ufeff${PING}`)],
  ['UTF-16', Buffer.from(`\ufeff${PING}`, 'utf16le')],
  ['emoji before the flaw', Buffer.from(PING.replace('subprocess', 'subprocess # 🙂 ñ'))],
])('a file with %s gives the same finding', async (_, bytes) => {
  const { results } = await scan({ 'server.py': bytes });
  expect(results.find(({ outcome }) => outcome === 'fail')).toMatchObject({
    location: { line: 5, column: 5 },
    evidence: [{ text: 'subprocess.run(f"ping {host}", shell=True)' }],
  });
});

test('an argument is followed into other files, and so is its check', async () => {
  const { failures } = await scan({
    'src/index.ts': `import { Git } from './git/index.js';
      import * as names from './names.js';
      const git = new Git();
      server.tool('log', {}, ({ branch }) => git.log({ branch }));
      server.tool('show', {}, ({ ref }) => { names.demand(ref); return git.show(ref); });`,
    'src/names.ts': `export function demand(name) { if (!/^\\w+$/.test(name)) throw new Error('Bad name'); }`,
    'src/git/index.ts': `import { exec } from 'child_process';
      export class Git {
        log(options) { return exec('git log ' + options.branch); }
        show(ref) { return exec('git show ' + ref); }
      }`,
  });
  expect(failures).toEqual(['source-shell src/git/index.ts:3']);
});

test("authentication counts for its own server, not for a neighbour's", async () => {
  const { failures } = await scan({
    'shop/app.py': 'mcp = FastMCP("shop", token_verifier=verifier)',
    'shop/main.py': 'from app import mcp\nmcp.run(transport="streamable-http", host="0.0.0.0")',
    'notes/app.py': 'mcp = FastMCP("notes")',
    'notes/main.py': 'from app import mcp\nmcp.run(transport="streamable-http", host="0.0.0.0")',
  });
  expect(failures).toEqual(['source-open-bind notes/main.py:2']);
});

test('a listener for metrics is not the MCP endpoint', async () => {
  const { failures } = await scan({
    'main.js': `import { watch } from './watch.js';\nwatch();\napp.post('/mcp', handle);\napp.listen(3000, '127.0.0.1');`,
    'watch.js': 'export const watch = () => app.listen(9090);',
  });
  expect(failures).toEqual([]);
});

test('a generator of ids is known by its name, also as an arrow function', async () => {
  const ids = `import '@modelcontextprotocol/sdk';\nexport const newSessionId = () => String(Date.now());`;
  expect((await scan({ 'ids.ts': ids })).failures).toEqual(['source-predictable-id ids.ts:2']);
});

test('ids that a tool lists to anyone are not handles', async () => {
  const shop = readFileSync('test/fixtures/files/source/python/flawed/predictable-id.py', 'utf8');
  const list = '@mcp.tool()\ndef list_jobs():\n    return list(jobs.items())';
  expect((await scan({ 'shop.py': shop, 'list.py': list })).failures).toEqual([
    'source-predictable-id shop.py:11',
    'source-predictable-id shop.py:25',
  ]);
});

test('a handle is not judged in a server that only speaks stdio', async () => {
  const shop = readFileSync('test/fixtures/files/source/python/flawed/predictable-id.py', 'utf8');
  expect((await scan({ 'shop.py': `${shop}\nmcp.run()` })).failures).toEqual([]);
});

test('source with no handler that is recognised does not pass', async () => {
  const { results } = await scan({ 'server.py': 'import mcp\nserve(my_own_tools)' });
  expect(results.find(({ check }) => check === 'source-shell').outcome).toBe('skipped');
});

test('a secret in the quoted code is redacted', async () => {
  const password = ['Xk29', 'vQ7pLm', '4Zr8'].join('');
  const { results } = await scan({
    'server.py': PING.replace('ping {', `psql postgres://app:${password}@db/{`),
  });
  expect(failuresIn(results)).toHaveLength(1);
  expect(JSON.stringify(results)).not.toContain(password);
});

test('code past the limits of nesting or of paths is reported as read in part', async () => {
  const deep = await scan({ 'deep.js': `mcp(${'['.repeat(5000)}${']'.repeat(5000)})`, 'server.py': PING });
  expect(deep.failures).toHaveLength(1);
  expect(deep.notes).toMatchObject([{ incomplete: true, message: expect.stringContaining('500 levels') }]);

  const fan = [0, 1, 2, 3, 4, 5].map(
    (level) => `function f${level}(a) { ${`f${level + 1}(a + a);`.repeat(30)} }`,
  );
  const wide = await scan({ 'wide.js': `${fan.join('\n')}\nserver.tool('t', {}, ({ a }) => f0(a));` });
  expect(wide.notes).toMatchObject([
    { incomplete: true, message: expect.stringContaining('too many paths') },
  ]);
});

test('damaged source never stops the scan', async () => {
  const folder = scratchFolder();
  const fixtures = fc.constantFrom(...globSync('test/fixtures/files/source/*/*/*'));
  const damage = fc.asyncProperty(
    fixtures,
    fc.nat(),
    fc.nat(40),
    fc.string(),
    async (fixture, seed, cut, added) => {
      const text = readFileSync(fixture, 'utf8');
      const [file, at] = [join(folder, fixture.split('/').at(-1)), seed % text.length];
      writeFileSync(file, text.slice(0, at) + added + text.slice(at + cut));
      const { results } = await scanSource([{ file }]);
      return new Set(results.map(({ check }) => check)).size === 13;
    },
  );
  await fc.assert(damage, { numRuns: 200 });
});
