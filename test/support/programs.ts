import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/**
 * The path of a program that some tests need, for `describe.skipIf(!path)`. Those tests are skipped on a
 * machine that has only Node, and never in CI.
 */
export function findProgram(name) {
  const path = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (!path && process.env.CI) throw new Error(`${name} is not on PATH, and CI skips no test.`);
  return path;
}
