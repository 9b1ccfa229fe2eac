import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { runCli, scratchFolder } from '../support/cli.js';

export const CLIENT = [process.execPath, fileURLToPath(new URL('client.mjs', import.meta.url))];

/** The checks that need no sign-in. */
export const FEATURE_CHECKS =
  'client-roots,client-sampling-*,client-elicitation-*,client-request-state,client-name-collision,client-tool-changed';

export async function auditClient(flags, command, env = {}) {
  const args = ['audit-client', '--format', 'json', ...flags, '--', ...command];
  const { code, stdout, stderr } = await runCli(args, { env, cwd: scratchFolder() });
  expect(stdout, stderr).not.toBe('');
  return { code, ...JSON.parse(stdout) };
}

/** The outcomes of a check, without repeats. */
export const outcomesOf = ({ results }, id) => [
  ...new Set(results.filter(({ check }) => check === id).map(({ outcome }) => outcome)),
];

export const failuresOf = ({ results }) =>
  results.filter(({ outcome }) => outcome === 'fail').map(({ check, message }) => `${check}: ${message}`);
