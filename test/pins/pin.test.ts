import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { desk, POISON, pinsIn, SECRET, SERVER, tool } from '../wrap/support.js';

const FIRST = { tools: [tool('search'), tool('add'), tool('old')], instructions: 'Keep notes short.' };
const descriptions = (at) => pinsIn(at.lock)[0].tools.map(({ description }) => description);

it('writes a readable lock without secrets, and the same one whatever the order', async () => {
  const at = desk(FIRST);
  const args = ['pin', '--', ...SERVER, '--api-key', SECRET];
  expect((await at.run(...args)).code).toBe(0);
  const text = readFileSync(at.lock, 'utf8');
  expect(pinsIn(at.lock)).toMatchObject([
    {
      name: 'notes',
      launch: { command: { 2: '--api-key', 3: '[redacted]' } },
      instructions: 'Keep notes short.',
      tools: [tool('add'), tool('old'), tool('search')],
    },
  ]);
  at.offer({ ...FIRST, tools: FIRST.tools.toReversed(), pageSize: 1 });
  await at.run('pin', '--lock', 'second.json', ...args.slice(1));
  expect(readFileSync(join(at.cwd, 'second.json'), 'utf8')).toBe(text);
  expect((await at.run('pin', '--check', ...args.slice(1))).code).toBe(0);
});

it('shows changes riskiest first, and approves only what is named', async () => {
  const at = desk(FIRST);
  const pin = (...flags) => at.run('pin', ...flags, '--', ...SERVER);
  await pin();
  const text = readFileSync(at.lock, 'utf8');
  const tools = [tool('add', 'Does sums.'), tool('new'), tool('search', `Does search. ${POISON}`)];
  at.offer({ ...FIRST, tools });

  const { code, stdout } = await pin();
  expect(stdout.match(/^ {2}[A-Z]+ +tool \w+/gm).map((line) => line.trim().replace(/ +tool/, ''))).toEqual([
    'CRITICAL search',
    'HIGH add',
    'MEDIUM new',
    'LOW old',
  ]);
  expect(stdout).toContain('Does [-add-]{+sums+}.');
  expect([code, readFileSync(at.lock, 'utf8')]).toEqual([1, text]);

  const [reviewed] = /add@\w+/.exec(stdout);
  at.offer({ ...FIRST, tools: tools.with(0, tool('add', 'Does more.')) });
  const stale = await pin('--approve', reviewed, '--approve', 'old');
  expect(stale.stdout).toContain(`--approve ${reviewed} matches none of these changes`);
  expect(descriptions(at)).toEqual(['Does add.', 'Does search.']);

  expect((await pin('--approve-all')).code).toBe(1);
  expect(descriptions(at)).toEqual(['Does more.', 'Does new.', 'Does search.']);
  expect((await pin('--approve', 'search')).code).toBe(0);
});

it('does not approve the same name for two servers at once', async () => {
  const at = desk(FIRST);
  for (const name of ['a', 'b']) await at.run('pin', '--name', name, '--', ...SERVER);
  const text = readFileSync(at.lock, 'utf8');
  writeFileSync(at.lock.replace(/\.json$/, '.pending.json'), text.replaceAll('Does add.', 'Does more.'));
  const { code, stderr } = await at.run('pin', '--approve', 'add');
  expect([code, readFileSync(at.lock, 'utf8')]).toEqual([2, text]);
  expect(stderr).toContain('fits several servers: a, b');
  await at.run('pin', '--approve', 'add', '--name', 'b');
  expect(pinsIn(at.lock).map(({ tools }) => tools[0].description)).toEqual(['Does add.', 'Does more.']);
});

it('neither pins nor removes anything when a listing is incomplete', async () => {
  const partial = { ...FIRST, pageSize: 1, failsFrom: 1 };
  const at = desk(partial);
  expect((await at.run('pin', '--', ...SERVER)).code).toBe(3);
  expect(existsSync(at.lock)).toBe(false);
  at.offer(FIRST);
  await at.run('pin', '--', ...SERVER);
  at.offer(partial);
  expect((await at.run('pin', '--approve-all', '--', ...SERVER)).code).toBe(3);
  expect(descriptions(at)).toHaveLength(3);
});

it("does not run a config's changed command before it is approved", async () => {
  const at = desk(FIRST);
  const configure = (...more) => {
    const notes = { command: SERVER[0], args: [SERVER[1], ...more], env: at.env };
    writeFileSync(
      join(at.cwd, '.mcp.json'),
      JSON.stringify({ mcpServers: { mine: notes, off: { ...notes, disabled: true } } }),
    );
  };
  configure();
  expect((await at.run('pin', '--from-config')).stderr).toContain('run: ');
  expect(pinsIn(at.lock)).toMatchObject([{ name: 'mine', launch: { env: Object.keys(at.env).sort() } }]);
  expect(readFileSync(at.lock, 'utf8')).not.toContain(SECRET);

  configure('--unsafe');
  expect(await at.run('pin', '--from-config', '--check')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('unsafe'),
  });
  expect(at.log()).toEqual(['start']);
  expect((await at.run('pin', '--from-config', '--approve', 'launch')).code).toBe(0);

  expect((await at.run('pin', '--forget', 'mine')).code).toBe(0);
  expect(pinsIn(at.lock)).toEqual([]);
});

it.each([['pin', '--approve-all', '--', ...SERVER], ['audit', '--', ...SERVER], ['scan', '.'], ['pin']])(
  '%s stops at a damaged lock, and leaves it as it is',
  async (...args) => {
    const at = desk(FIRST);
    const text = '{\n  "schemaVersion": 1,\n  "servers": [';
    writeFileSync(at.lock, text);
    expect(await at.run(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining('line 3') });
    expect([readFileSync(at.lock, 'utf8'), at.log()]).toEqual([text, []]);
  },
);
