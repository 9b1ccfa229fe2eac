import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/**
 * Puts off loading a CommonJS library that most runs never call. Each would add milliseconds to every start.
 *
 * @example const semver = onFirstUse<typeof import('semver')>('semver');
 */
export function onFirstUse<Library>(name: string): () => Library {
  let library: Library | undefined;
  return () => {
    library ??= require(name) as Library;
    return library;
  };
}
