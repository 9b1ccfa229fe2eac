import { expect, test } from 'vitest';
import { rowsOf } from '../src/cli/demo-text.js';
import { runCli } from './support/cli.js';

test('the demo shows each flaw failing, and passing behind the guard', async () => {
  // A proxy that does not exist: the demo must stay on loopback whatever the environment says.
  const { code, stdout } = await runCli(['demo'], { env: { HTTP_PROXY: 'http://127.0.0.1:1' } });
  const rows = [...stdout.matchAll(/^(\S+) +fail \(\w+\) +pass$/gm)].map(([, check]) => check);
  expect(rows).toEqual([
    'session-id-predictable',
    'session-owner-post',
    'session-owner-stream',
    'handle-key-collision',
    'session-unbounded',
    'tool-poisoning',
  ]);
  expect(code).toBe(0);
});

test.each([
  ['fail', 'pass', true],
  ['fail', 'skipped', false],
  ['fail', 'fail', false],
  ['pass', 'pass', false],
])('%s and then %s counts as closed: %s', (first, second, closed) => {
  const [before, after] = [first, second].map((outcome) => ({ results: [{ check: 'a', outcome }] }));
  expect(rowsOf({ planted: ['a'], before, after })).toMatchObject([{ closed }]);
});
