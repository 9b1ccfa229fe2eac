import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

// This code lies two folders deep in the source, in the build and in the bundle.
const manifest: { name: string; version: string } = createRequire(import.meta.url)('../../package.json');

/** How we name ourselves to servers, and in reports. */
export const PRODUCT = { name: manifest.name, version: manifest.version } as const;

/** The full path of a script in `dist`. Bundled code cannot find one by its own place. */
export function builtScript(path: string): string {
  return fileURLToPath(new URL(`../../dist/${path}`, import.meta.url));
}
