import { lstat, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { isInside } from '../../base/paths.js';

const MAX_LENGTH = 4096;

/** Where a path leads once links are followed, though its last parts may not exist. A broken link gives nothing. */
async function destinationOf(path: string): Promise<string | undefined> {
  const real = await realpath(path).catch(() => undefined);
  if (real !== undefined) return real;
  const isBrokenLink = await lstat(path).then(
    () => true,
    () => false,
  );
  if (isBrokenLink || basename(path) === '..' || dirname(path) === path) return undefined;
  const parent = await destinationOf(dirname(path));
  return parent && join(parent, basename(path));
}

/** Whether a path stays inside the roots, however a server may read it. */
export async function staysInside(roots: readonly string[], path: string): Promise<boolean> {
  // Only the server knows where a relative path, or one with ~, starts.
  if (!isAbsolute(path) || path.length > MAX_LENGTH || path.includes('\0')) return false;
  const decoded = percentDecode(percentDecode(path)).normalize('NFKC').replaceAll('\\', '/');
  const readings = new Set([path, resolve(path), decoded, resolve(decoded)]);
  const realRoots = await Promise.all(roots.map(async (root) => (await destinationOf(root)) ?? root));
  const destinations = await Promise.all([...readings].map(destinationOf));
  return destinations.every((real) => real !== undefined && realRoots.some((root) => isInside(root, real)));
}
