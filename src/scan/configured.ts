import { homedir } from 'node:os';
import { BulwarkError } from '../base/errors.js';
import type { Machine } from './config/locations.js';
import type { ConfigEntry, ConfigFile } from './config/model.js';
import { discover } from './discover.js';
import type { Problem } from './problem.js';
import { readDocuments } from './read-document.js';

export function thisMachine(): Machine {
  return { platform: process.platform, home: homedir(), env: process.env };
}

/** @throws BulwarkError if one of the names is no entry's. */
export function requireServers(entries: readonly ConfigEntry[], names: readonly string[] = []): void {
  const unknown = names.find((name) => !entries.some((entry) => entry.name === name));
  if (unknown === undefined) return;
  throw new BulwarkError('unknown-server', `No config has a server named "${unknown}".`, {
    nextStep: 'mcp-bulwark scan shows the names.',
  });
}

/**
 * The client configs that `scan` would read, for the commands that act on their servers.
 *
 * @throws BulwarkError if there is no server, or none of one of the names in `only`.
 */
export async function readConfigured(
  paths: readonly string[],
  only: readonly string[] | undefined,
): Promise<{ configs: ConfigFile[]; entries: ConfigEntry[]; problems: Problem[] }> {
  const readings = await readDocuments((await discover(paths, thisMachine())).documents);
  const configs = readings.flatMap(({ config }) => config ?? []);
  const problems = readings.flatMap((reading) => reading.problems);
  const entries = configs.flatMap((config) => config.entries);
  if (entries.length === 0) {
    const where = paths.length > 0 ? paths.join(', ') : 'this folder or in the installed clients';
    const causes = problems.map(({ message }) => message).join('\n');
    throw new BulwarkError('input-unreadable', causes || `No server is configured in ${where}.`);
  }
  requireServers(entries, only);
  return { configs, entries, problems };
}
