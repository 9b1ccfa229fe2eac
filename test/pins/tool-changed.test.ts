import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { auditLab, resultsOf } from '../audit/support.js';
import { desk, SERVER, tool } from '../wrap/support.js';

const FIRST = { tools: [tool('add'), tool('search')] };
const SECOND = { tools: [tool('add'), tool('search', 'Does more.')] };
const DIFF = {
  kind: 'diff',
  label: 'description',
  parts: [
    { change: 'same', text: 'Does ' },
    { change: 'removed', text: 'search' },
    { change: 'added', text: 'more' },
    { change: 'same', text: '.' },
  ],
};

async function resultsIn(at, command, ...args) {
  const only = command === 'audit' ? ['--only', 'tool-changed'] : [];
  return resultsOf(
    JSON.parse((await at.run(command, '--format', 'json', ...only, ...args)).stdout),
    'tool-changed',
  );
}

it.each(['url', 'sseUrl'])('audit sees the lab change at %s, and passes its twin', async (endpoint) => {
  const results = async (flaws) =>
    resultsOf(await auditLab({ flaws }, { endpoint, only: ['tool-changed'] }), 'tool-changed');
  expect(await results(['tool-changed'])).toMatchObject([{ outcome: 'fail', subject: 'tool count_words' }]);
  expect(await results([])).toMatchObject([{ outcome: 'pass' }]);
});

it('audit sees a change that follows an allowed call', async () => {
  const at = desk({ ...FIRST, afterCall: SECOND });
  expect(await resultsIn(at, 'audit', '--', ...SERVER)).toMatchObject([{ outcome: 'pass' }]);
  expect(await resultsIn(at, 'audit', '--call', 'add', '--', ...SERVER)).toMatchObject([
    { severity: 'high', evidence: [DIFF] },
  ]);
});

it("audit and scan compare with the working folder's lock", async () => {
  const at = desk(FIRST);
  const file = join(at.cwd, 'listing.json');
  writeFileSync(file, JSON.stringify({ serverInfo: { name: 'notes' }, ...SECOND }, null, 1));
  expect(await resultsIn(at, 'scan', '.')).toMatchObject([{ outcome: 'skipped' }]);
  await at.run('pin', '--', ...SERVER);
  expect(await resultsIn(at, 'audit', '--', ...SERVER)).toMatchObject([
    { outcome: 'pass', message: expect.stringContaining('pinned') },
  ]);

  at.offer({ ...SECOND, name: 'renamed' });
  const failure = { outcome: 'fail', severity: 'high', subject: 'tool search', evidence: [DIFF] };
  expect(await resultsIn(at, 'audit', '--', ...SERVER)).toMatchObject([failure]);
  expect(await resultsIn(at, 'scan', '.')).toMatchObject([{ ...failure, location: { line: 13 } }]);

  writeFileSync(file, JSON.stringify({ tools: [tool('add')], nextCursor: '1' }));
  expect(await resultsIn(at, 'scan', file)).toMatchObject([{ outcome: 'skipped' }]);
  expect(await resultsIn(at, 'scan', file, '--lock-name', 'notes')).toMatchObject([{ outcome: 'error' }]);
});
