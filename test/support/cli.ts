import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Starts the built command. `output` grows as it prints, and `done` gives its exit code too. */
export function startCli(args, { env = {}, cwd = undefined } = {}) {
  const child = spawn(process.execPath, [MAIN, ...args], {
    cwd,
    env: { ...process.env, NO_COLOR: '1', ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  onTestFinished(() => {
    child.kill();
  });
  return { child, output, done: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

/** Runs the built command to its end. */
export function runCli(args, { input = '', ...options } = {}) {
  const { child, done } = startCli(args, options);
  child.stdin.end(input);
  return done;
}

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'bulwark-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
