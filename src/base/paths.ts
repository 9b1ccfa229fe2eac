import { isAbsolute, relative, sep } from 'node:path';

/** Whether `path` is `root` or lies below it, by its spelling alone. */
export function isInside(root: string, path: string): boolean {
  const way = relative(root, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}
