import { opendirSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { BulwarkError } from '../../../base/errors.js';
import { fileError } from '../../../base/files.js';
import type { InputOptions } from '../options.js';

/** The real path of the option `root`, which must be a folder with something outside it. */
export function rootOf({ root }: InputOptions): string | undefined {
  if (root === undefined) return undefined;
  try {
    opendirSync(root).closeSync();
  } catch (cause) {
    throw fileError('bad-root', `Cannot use ${root} as --root`, cause);
  }
  const real = realpathSync(root);
  if (dirname(real) !== real) return real;
  throw new BulwarkError('bad-root', `Nothing is outside ${root}, so it cannot be --root.`);
}
