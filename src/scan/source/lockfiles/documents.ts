import type { DocumentPath } from '../../../analysis/documents/index.js';
import { isObject } from '../../../base/json.js';
import type { Entry } from './dependency.js';

/** Readers of the lock files that are JSON. */
export type DocumentReader = (document: unknown) => Entry<DocumentPath>[];

function field(value: unknown, key: string): unknown {
  return isObject(value) ? value[key] : undefined;
}

function entriesOf(value: unknown, key: string): [string, unknown][] {
  const inner = field(value, key);
  return typeof inner === 'object' && inner !== null ? Object.entries(inner) : [];
}

function entry(name: unknown, version: unknown, at: DocumentPath): Entry<DocumentPath>[] {
  return typeof name === 'string' && typeof version === 'string' ? [{ name, version, at }] : [];
}

/** `name@1.2.3`. */
function specified(specifier: unknown, at: DocumentPath): Entry<DocumentPath>[] {
  const [, name, version] = /^(@?[^@]+)@(.+)/.exec(String(specifier)) ?? [];
  return entry(name, version, at);
}

/** Version 1 nests `dependencies`, and gives an alias as `npm:name@version`. */
function nestedDependencies(holder: unknown, at: DocumentPath): Entry<DocumentPath>[] {
  return entriesOf(holder, 'dependencies').flatMap(([name, one]) => {
    const [path, version] = [[...at, 'dependencies', name], String(field(one, 'version'))];
    const own = version.startsWith('npm:')
      ? specified(version.slice(4), path)
      : entry(name, version, [...path, 'version']);
    return [...own, ...nestedDependencies(one, path)];
  });
}

export const readPackageLock: DocumentReader = (lock) => {
  if (!field(lock, 'packages')) return nestedDependencies(lock, []);
  return entriesOf(lock, 'packages').flatMap(([path, one]) => {
    // The others are the project and its workspaces.
    if (!path.includes('node_modules/')) return [];
    const name = field(one, 'name') ?? path.split('node_modules/').at(-1);
    return entry(name, field(one, 'version'), ['packages', path, 'version']);
  });
};

export const readBunLock: DocumentReader = (lock) =>
  entriesOf(lock, 'packages').flatMap(([key, one]) =>
    Array.isArray(one) ? specified(one[0], ['packages', key]) : [],
  );

export const readPipfileLock: DocumentReader = (lock) =>
  ['default', 'develop'].flatMap((group) =>
    entriesOf(lock, group).flatMap(([name, one]) =>
      entry(name, String(field(one, 'version')).replace(/^==/, ''), [group, name, 'version']),
    ),
  );

export const readNugetLock: DocumentReader = (lock) =>
  entriesOf(lock, 'dependencies').flatMap(([framework]) =>
    entriesOf(field(lock, 'dependencies'), framework).flatMap(([name, one]) =>
      entry(name, field(one, 'resolved'), ['dependencies', framework, name, 'resolved']),
    ),
  );
