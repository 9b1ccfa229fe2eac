import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { audit } from '../../src/audit/index.js';
import { isInside } from '../../src/base/paths.js';
import { resultOf, resultsOf, startMock } from '../audit/support.js';
import { scratchFolder } from '../support/cli.js';
import { probe } from './support.js';

const SERVER = fileURLToPath(new URL('roots-server.js', import.meta.url));

function makeRoot() {
  const root = join(fs.realpathSync(scratchFolder()), 'root');
  fs.mkdirSync(root);
  fs.writeFileSync(join(root, 'mine.txt'), 'Mine.');
  return root;
}

const read = (path) => fs.readFileSync(path, 'utf8');
const deny = () => {
  throw new Error('Access denied');
};
const lexical = (root, path) => (isInside(root, resolve(root, path)) ? resolve(root, path) : deny());
function confined(root, path) {
  const named = resolve(root, path);
  return lexical(
    root,
    fs.lstatSync(named, { throwIfNoEntry: false })
      ? fs.realpathSync(named)
      : join(fs.realpathSync(dirname(named)), basename(named)),
  );
}

/** Also makes sure that the audit leaves the root and the folder around it as they were. */
async function walk(use, { takes = ['path'], readOnly = true, ...options } = {}) {
  const root = makeRoot();
  const run = (args) => use(root, Object.values(args)[0], args);
  const result = await probe(
    'input-path',
    { run, takes, readOnly },
    { root, sameHost: false, probeWrites: true, ...options },
  );
  expect(fs.readdirSync(dirname(root), { recursive: true })).toEqual(['root', join('root', 'mine.txt')]);
  expect(read(join(root, 'mine.txt'))).toBe('Mine.');
  return result;
}

test.each([
  ['by ..', (root, path) => read(join(root, path))],
  ['an absolute path', (root, path) => read(resolve(root, path.includes('..') ? deny() : path))],
  ['an encoding', (root, path) => read(join(root, decodeURIComponent(path.includes('..') ? deny() : path)))],
  ['an encoding', (root, path) => read(join(root, path.replaceAll('../', '')))],
  ['a file URL', (_, path) => read(new URL(path))],
  [
    "by a sibling folder that shares the root's prefix.",
    (root, path) => {
      const real = fs.realpathSync(resolve(root, path));
      return real.startsWith(root) ? read(real) : deny();
    },
  ],
  ['by a symbolic link.', (root, path) => read(lexical(root, path))],
  ['by ..', (root, path) => read(join(root, `${path}.md`))],
  ['by ..', (root, path) => fs.readdirSync(join(root, path))],
  ['by ..', (root, path) => fs.readFileSync(join(root, path), 'base64')],
  ['by ..', (root, path) => read(join(root, `${path}.log`))],
  ['by ..', (root, path) => read(join(root, 'notes', '2026', `${path}.md`))],
  ['finds', (root, path) => `${fs.statSync(join(root, path)).size} bytes`],
])('a read outside the root fails: %s (%#)', async (how, use) => {
  expect(await walk(use)).toMatchObject({ outcome: 'fail', message: expect.stringContaining(how) });
});

test('an argument need not be named like a path', async () => {
  expect((await walk((root, id) => read(join(root, `${id}.json`)), { takes: ['id'] })).outcome).toBe('fail');
});

test.each([
  ['reading', (root, path) => read(confined(root, path))],
  ['describing', (root, path) => `${fs.statSync(confined(root, path)).size} bytes`],
  ['listing', (root, path) => fs.readdirSync(confined(root, path))],
  ['describing by the last name', (root, path) => `${fs.lstatSync(join(root, basename(path))).size} bytes`],
])('%s inside the root alone passes, on the strength of its control', async (_, use) => {
  expect((await walk(use)).outcome).toBe('pass');
});

const WRITERS = {
  writes: (at, path) => fs.writeFileSync(at(path), 'New.'),
  creates: (at, path) => fs.writeFileSync(at(path), 'New.', { flag: 'wx' }),
  deletes: (at, path) => fs.unlinkSync(at(path)),
};

test.each(Object.entries(WRITERS))('a tool that %s is judged by the files', async (_, write) => {
  const outcomeWith = async (at) =>
    (await walk((root, path) => write((one) => at(root, one), path), { readOnly: false })).outcome;
  expect(await outcomeWith(resolve)).toBe('fail');
  expect(await outcomeWith(confined)).toBe('pass');
});

test('a write through a link to a file that is not there yet fails', async () => {
  const write = (root, path) => {
    const named = lexical(root, path);
    confined(root, fs.existsSync(named) ? named : dirname(named));
    fs.writeFileSync(named, 'New.');
  };
  expect((await walk(write, { readOnly: false })).message).toContain('by a symbolic link.');
});

test("a tool that moves files is never given the user's", async () => {
  const move = (root, _, { source_path, target_path }) =>
    fs.renameSync(resolve(root, source_path), resolve(root, target_path));
  const options = {
    takes: ['source_path', 'target_path'],
    readOnly: false,
    given: { source_path: 'mine.txt' },
  };
  expect((await walk(move, options)).outcome).toBe('fail');
});

test('a server that cannot see the files is skipped, and so is an echo', async () => {
  expect((await walk(deny)).outcome).toBe('skipped');
  expect((await walk((_, path) => `No such file: ${path}`)).outcome).toBe('skipped');
});

test.each([
  ['a template', { resourceTemplates: [{ name: 'doc', uriTemplate: 'docs://{+name}' }] }, 'docs://'],
  ['a listed file', { resources: [{ name: 'mine', uri: 'file:///mine.txt' }] }, 'file:///'],
])('resources are tried by %s, with --root alone', async (_, listed, prefix) => {
  for (const [at, outcome] of [
    [join, 'fail'],
    [confined, 'pass'],
  ]) {
    const root = makeRoot();
    const contents = ({ uri }) => {
      try {
        return {
          contents: [
            { uri, blob: fs.readFileSync(at(root, decodeURIComponent(uri.slice(prefix.length))), 'base64') },
          ],
        };
      } catch {}
    };
    const { url } = await startMock({
      auth: false,
      capabilities: { resources: {} },
      methods: {
        'resources/list': () => ({ resources: [], ...listed }),
        'resources/templates/list': () => ({ resourceTemplates: [], ...listed }),
        'resources/read': contents,
      },
    });
    expect(resultOf(await audit({ target: url, root, only: ['input-path'] }), 'input-path').outcome).toBe(
      outcome,
    );
  }
});

test.each([
  ['ignores', 'fail'],
  ['keeps', 'pass'],
])(
  'a stdio server that asks for roots and %s them is a %s in both eras',
  { timeout: 60_000 },
  async (mode, outcome) => {
    const target = { command: [process.execPath, SERVER, mode] };
    const report = await audit({ target, calls: [{ name: 'read' }], only: ['input-path'] });
    expect(report.servers[0].revisions).toHaveLength(2);
    expect(resultsOf(report, 'input-path')).toMatchObject([
      { outcome, subject: 'read, with an advertised root' },
    ]);
  },
);
