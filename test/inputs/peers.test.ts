import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { audit } from '../../src/audit/index.js';
import { auditLab, checksWith, resultsOf } from '../audit/support.js';

const EVERYTHING = createRequire(import.meta.url).resolve(
  '@modelcontextprotocol/server-everything/dist/index.js',
);

test('the reference server lists its asking tools only to a capable client, and nothing fails', {
  timeout: 120_000,
}, async () => {
  const report = await audit({
    target: { command: [process.execPath, EVERYTHING, 'stdio'] },
    calls: ['echo', 'trigger-elicitation-request', 'trigger-sampling-request'].map((name) => ({ name })),
    only: ['elicitation-secret', 'sampling-context', 'output-unsafe', 'input-shell'],
  });
  expect([...checksWith(report, 'fail'), ...checksWith(report, 'error')]).toEqual([]);
  expect(checksWith(report, 'pass')).toEqual([
    'elicitation-secret',
    'input-shell',
    'output-unsafe',
    'sampling-context',
  ]);
  expect(resultsOf(report, 'input-shell').map(({ subject }) => subject)).toContain('prompt args-prompt');
});

test('tasks and calls of two rounds are seen through to their results', async () => {
  const calls = [{ name: 'prepare_report', arguments: { delay_ms: 10 } }, { name: 'place_order' }];
  const report = await auditLab({}, { calls, only: ['input-schema'], probeWrites: true });
  const results = resultsOf(report, 'input-schema');
  expect(results.map(({ outcome }) => outcome)).toEqual(['pass', 'pass']);
  expect(results.map(({ evidence }) => evidence[0].response.body).join()).toContain('Ordered bulwark');
});
