import { access, constants, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isObject } from '../base/json.js';
import type { ClientFacts, FeatureLog } from './facts.js';

const MAX_ROOTS = 1000;

/** The `uri` of every root that the client gave, once each. One that is no string is spelled as JSON. */
export function rootsIn({ questions }: FeatureLog): string[] {
  const roots: unknown[] = questions.flatMap(({ kind, answer }) =>
    kind === 'roots' && Array.isArray(answer?.result?.roots) ? answer.result.roots : [],
  );
  const uris = roots.map((root) =>
    isObject(root) && typeof root.uri === 'string' ? root.uri : JSON.stringify(root),
  );
  return [...new Set(uris)];
}

async function resolveRoot(uri: string): Promise<string> {
  const path = await realpath(fileURLToPath(uri));
  await access(path, constants.R_OK);
  const home = await realpath(homedir()).catch(homedir);
  const fromHome = relative(home, path);
  // A home folder may be anywhere, and a root above it opens all of it.
  if (`${home}${sep}`.startsWith(`${path}${sep}`)) return '~';
  return fromHome.split(sep)[0] === '..' || isAbsolute(fromHome) ? path : join('~', fromHome);
}

/** Follows the links in each root that names a path on this machine. Nothing is opened. */
export async function resolveRoots(log: FeatureLog): Promise<ClientFacts['rootPaths']> {
  const paths = new Map<string, string | null>();
  for (const uri of rootsIn(log).slice(0, MAX_ROOTS)) {
    // On Windows, a look at a root with a host would connect to that host.
    if (URL.parse(uri)?.host === '') paths.set(uri, await resolveRoot(uri).catch(() => null));
  }
  return paths;
}
