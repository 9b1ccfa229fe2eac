import { execFileSync, execSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { probe } from './support.js';

const sh = (command) => execSync(command, { stdio: 'pipe', cwd: scratchFolder() });
const program = (name, ...args) => execFileSync(name, args, { stdio: 'pipe', cwd: scratchFolder() });
const silently = (command) => spawnSync('sh', ['-c', command]) && 'Queued.';
const outcomeOf = (run, more = {}) => probe('input-shell', { run, ...more });

test.each([
  ['bare', ({ value }) => sh(`echo ${value}`)],
  ['in double quotes', ({ value }) => sh(`echo "${value}"`)],
  ['quoted by JSON.stringify', ({ value }) => sh(`echo ${JSON.stringify(value)}`)],
  ['in single quotes', ({ value }) => sh(`echo '${value}' end`)],
  ['only in an error', ({ value }) => sh(`ls ${value}`)],
  ['with no output', ({ value }) => silently(`true "${value}"`)],
  ['with no output, in single quotes', ({ value }) => silently(`true '${value}'`)],
  ['behind a filter on $', ({ value }) => sh(`echo ${value.replaceAll('$', '')}`)],
  ['behind a filter on substitutions', ({ value }) => sh(`echo ${value.replace(/[$`()'>]/g, '')}`)],
  ['behind a filter that forgets &', ({ value }) => sh(`echo ${value.replace(/[$`;|\n()'">]/g, '')}`)],
  [
    'in single quotes, behind a filter on substitutions',
    ({ value }) => sh(`echo '${value.replace(/[$`]/g, '')}'`),
  ],
])('an argument that a shell reads fails: %s', async (_, run) => {
  expect(await outcomeOf(run)).toMatchObject({ outcome: 'fail', severity: 'critical' });
});

test.each([
  ['ls', ({ value }) => program('ls', value)],
  ['node', ({ value }) => program(process.execPath, value)],
  ['sort, with no output', ({ value }) => spawnSync('sort', [value], { input: '' }) && 'Sorted.'],
  ['sed, with its errors hidden', ({ value }) => spawnSync('sed', [value], { input: '' }).stdout],
])('an argument that becomes a flag fails: %s', async (_, run) => {
  expect(await outcomeOf(run)).toMatchObject({ outcome: 'fail', severity: 'high' });
});

const noDash = ({ value }) => {
  if (value.startsWith('-')) throw new Error(`Invalid option: ${value} must not begin with a dash`);
  return 'Fine.';
};

test.each([
  ['an echo', ({ value }) => `You said ${value}`],
  ['an echo without punctuation', ({ value }) => value.replace(/%s|\W/g, '')],
  ['a calculator', ({ value }) => value.replace(/.*?(\d{4})\*(\d{4}).*/, (_, a, b) => `= ${a * b}`)],
  ['a list of arguments', ({ value }) => program('echo', 'said', value)],
  ['echo, whose flags only print', ({ value }) => program('echo', value)],
  ['a version in every answer', () => 'notes version 1.2'],
  ['proper quoting', ({ value }) => sh(`echo '${value.replaceAll("'", "'\\''")}'`)],
  ['a refusal of dashes', noDash],
  ['a switch on the value', ({ value }) => `Unknown option ${value}`],
])('%s passes', async (_, run) => {
  expect((await outcomeOf(run)).outcome).toBe('pass');
});

test('-- before the value passes', async () => {
  expect((await outcomeOf(({ value }) => program('ls', '--', value))).outcome).toBe('pass');
});

test('a field inside an optional list is reached, with what its object requires', async () => {
  const item = {
    type: 'object',
    properties: { name: { type: 'string' }, size: { type: 'integer' } },
    required: ['name', 'size'],
  };
  const takes = { type: 'object', properties: { jobs: { type: 'array', items: item } } };
  const run = ({ jobs = [] }) => jobs.map(({ name, size }) => (size ? sh(`echo ${name}`) : 'No size.'));
  expect((await outcomeOf(run, { takes })).message).toContain('jobs[0].name');
});

test('a tool that writes gets no separator, and no value that begins with syntax', async () => {
  const { received } = await probe(
    'input-shell',
    { run: () => 'Done.', readOnly: false },
    { probeWrites: true, given: { value: '' } },
  );
  expect(received.length).toBeGreaterThan(5);
  for (const { value } of received.slice(1)) expect(value).toMatch(/^(bulwark|--)[^;|&\n]*$/);
});

test('a pass does not cover an argument that a refusal of another one hides', async () => {
  const run = ({ project }) => {
    throw new Error(`No project ${project}`);
  };
  expect((await outcomeOf(run, { takes: ['project', 'branch'] })).message).toBe(
    'Shell syntax and flags had no effect in project. Nothing is known of branch, since the ordinary request is refused.',
  );
});
