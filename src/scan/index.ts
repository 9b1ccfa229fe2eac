import { setFlagsFromString } from 'node:v8';
import { BulwarkError } from '../base/errors.js';
import type { LockOptions } from '../definitions/checks/tool-changed.js';
import type { ListedServer } from '../definitions/facts.js';
import { runChecks, skipped } from '../findings/check.js';
import { createReport, type Note, type Report, type ServerSummary } from '../findings/report.js';
import type { Machine } from './config/locations.js';
import type { ConfigEntry } from './config/model.js';
import { CONFIG_CHECKS } from './config/registry.js';
import { summariseConfigs } from './config/summary.js';
import { thisMachine } from './configured.js';
import { definitionResults, type ScannedServer } from './definition-results.js';
import { discover } from './discover.js';
import { readDocuments } from './read-document.js';
import { SCAN_CHECKS } from './registry.js';
import { scanSource } from './source/index.js';
import type { Started, StartOptions } from './start/start.js';

export interface ScanOptions extends LockOptions {
  /** Files and folders. Without any: the working folder, and the installed clients. */
  paths: readonly string[];
  includeTests?: boolean;
  /** Start the configured servers, and check what they list. */
  start?: StartOptions;
  machine?: Machine;
}

/** Two files may hold releases of one server, and a result must say which it means. */
function withDistinctNames(servers: readonly ScannedServer[]): ScannedServer[] {
  const counts = new Map<string, number>();
  for (const { name } of servers) counts.set(name, (counts.get(name) ?? 0) + 1);
  return servers.map((server) =>
    counts.get(server.name) === 1
      ? server
      : { ...server, name: `${server.name} (${server.locate?.([])?.file})` },
  );
}

function summariseListing({ name, listing, locate }: ListedServer): ServerSummary {
  const capabilities = listing.capabilities && Object.keys(listing.capabilities);
  return {
    name,
    transport: 'unknown',
    version: listing.serverInfo?.version,
    capabilities,
    location: locate?.([]),
  };
}

async function listConfigured(
  configured: ReadonlyMap<ConfigEntry, ServerSummary>,
  machine: Machine,
  start: StartOptions | undefined,
): Promise<Started> {
  if (start) return (await import('./start/start.js')).startServers(configured, machine, start);
  const gap = skipped(
    'A config does not say what tools its servers offer.',
    'Add --start to list the tools of the configured servers.',
    {
      subject: 'configured servers',
    },
  );
  return { servers: [], gaps: configured.size > 0 ? [gap] : [], notes: [] };
}

function nothingFound(paths: readonly string[]): Note {
  const where = paths.length > 0 ? paths.join(', ') : 'this folder or in the installed clients';
  // A folder that was named and holds nothing is most likely the wrong folder.
  return {
    message: `Found no client config, saved listing or source code in ${where}.`,
    incomplete: paths.length > 0,
  };
}

/**
 * Checks client configs, saved listings and server source.
 *
 * @throws BulwarkError if a path does not exist, or not one input could be read.
 */
export async function scan(options: ScanOptions): Promise<Report> {
  const { paths, includeTests, machine = thisMachine() } = options;
  const started = new Date();
  // Inlining the walks over source and sentences costs V8 more time than it saves in a run of a few seconds.
  setFlagsFromString('--no-turbo-inlining');
  const inputs = await discover(paths, machine);
  const readings = await readDocuments(inputs.documents, includeTests);

  const configs = readings.flatMap(({ config }) => config ?? []);
  const saved = withDistinctNames(
    readings.flatMap(({ server, notes, problems }) =>
      server
        ? { ...server, isWhole: problems.length === 0 && !notes.some(({ incomplete }) => incomplete) }
        : [],
    ),
  );
  const problems = readings.flatMap((reading) => reading.problems);
  const filesRead = configs.length + saved.length;
  const isEmpty = filesRead + inputs.sources.length === 0;
  if (isEmpty && problems.length > 0)
    throw new BulwarkError('input-unreadable', problems.map(({ message }) => message).join('\n'));

  const configured = summariseConfigs(configs);
  const live = await listConfigured(configured, machine, options.start);
  const source = await scanSource(inputs.sources, { includeTests });
  return createReport({
    command: 'scan',
    started,
    checks: SCAN_CHECKS,
    servers: [...configured.values(), ...saved.map(summariseListing)],
    results: [
      ...runChecks(CONFIG_CHECKS, { configs, problems, filesRead }, { subject: 'configs' }),
      ...definitionResults([...saved, ...live.servers], live.gaps, options),
      ...source.results,
    ],
    notes: [
      ...inputs.notes,
      ...readings.flatMap(({ notes }) => notes),
      ...live.notes,
      ...source.notes,
      ...(isEmpty ? [nothingFound(paths)] : []),
    ],
  });
}
