import { realpath, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { syntaxOf } from '../analysis/documents/index.js';
import { BulwarkError, codeOf } from '../base/errors.js';
import type { Note } from '../findings/report.js';
import { CLIENTS, clientAt } from './config/clients.js';
import { installedLocations, type Machine } from './config/locations.js';
import type { ConfigOrigin } from './config/read.js';
import { isSourceInput, type SourceInput } from './source/index.js';
import { skipByPath } from './source/skipping.js';
import { walkFolder } from './walk.js';

/** A file that may be a config or a listing. */
export interface Candidate extends ConfigOrigin {
  file: string;
  /** It lies among the tests of the folder that was walked. */
  isFixture?: boolean;
}

export interface Inputs {
  documents: Candidate[];
  sources: SourceInput[];
  notes: Note[];
}

const NOTHING: Inputs = { documents: [], sources: [], notes: [] };

/** The configs of the user and of the system that are on this machine. */
export async function installedConfigs(machine: Machine): Promise<Candidate[]> {
  const { glob } = await import('tinyglobby');
  const found = installedLocations(machine).map(async ({ client, folder, pattern }) => {
    const files = await glob(pattern, { cwd: folder, dot: true, expandDirectories: false });
    return files.sort().map((file) => ({ file: join(folder, file), installed: client }));
  });
  return (await Promise.all(found)).flat();
}

async function folderInputs(folder: string, configsOnly = false): Promise<Inputs> {
  const { files, notes } = await walkFolder(folder, configsOnly);
  const isDocument = (file: string): boolean =>
    syntaxOf(file) !== undefined || file.endsWith('.code-workspace');
  return {
    documents: files
      .filter(({ file }) => isDocument(file) && !isSourceInput(file))
      .map(({ file, relative }) => ({
        file,
        isFixture: skipByPath(`${dirname(relative)}/`, false) === 'tests',
      })),
    sources: files.filter(({ file }) => isSourceInput(file)),
    notes,
  };
}

async function pathInputs(file: string): Promise<Inputs> {
  const stats = await stat(file).catch((cause: unknown) => {
    const reason = codeOf(cause) === 'ENOENT' ? 'no such file or folder' : codeOf(cause);
    const nextStep = /^https?:/.test(file)
      ? 'To test a running server, use: mcp-bulwark audit URL'
      : undefined;
    throw new BulwarkError('file-missing', `Cannot read ${file.replace(/(?<=:\/\/).*/, '…')}: ${reason}.`, {
      nextStep,
      cause,
    });
  });
  if (stats.isDirectory()) return folderInputs(file);
  return isSourceInput(file)
    ? { ...NOTHING, sources: [{ file }] }
    : { ...NOTHING, documents: [{ file, named: true }] };
}

async function defaultInputs(machine: Machine): Promise<Inputs[]> {
  const here = process.cwd();
  const isProject =
    here !== dirname(here) && here !== (await realpath(machine.home).catch(() => machine.home));
  const message = `${here} is no project, so only client configs were read. To scan all of it, name it.`;
  return [
    { ...NOTHING, documents: await installedConfigs(machine), notes: isProject ? [] : [{ message }] },
    await folderInputs('.', !isProject),
  ];
}

/** The files in which a config's client keeps approvals for it. */
function companionsOf({ file, isFixture }: Candidate): Candidate[] {
  const { client = 'unknown' } = clientAt(resolve(file)) ?? {};
  return (CLIENTS[client].companions ?? [])
    .map((companion) => ({ file: join(dirname(file), companion), isFixture }))
    .filter((companion) => clientAt(resolve(companion.file))?.client === client);
}

/** Keeps the first of the paths to each file. A pipe or a device would never end, so it is read only if named. */
async function distinctFiles(candidates: readonly Candidate[]): Promise<Candidate[]> {
  const seen = new Set<string>();
  const kept: Candidate[] = [];
  for (const candidate of candidates) {
    const stats = await stat(candidate.file).catch(() => undefined);
    // A file that two clients share through a link is a config of each.
    const key = `${await realpath(candidate.file).catch(() => candidate.file)} ${clientAt(resolve(candidate.file))?.client}`;
    if (!seen.has(key) && (candidate.named || stats?.isFile())) kept.push(candidate);
    seen.add(key);
  }
  return kept;
}

/** Finds what to read: below the paths or, without any, in the working folder and the installed clients. */
export async function discover(paths: readonly string[], machine: Machine): Promise<Inputs> {
  const all = paths.length > 0 ? await Promise.all(paths.map(pathInputs)) : await defaultInputs(machine);
  const documents = all.flatMap((inputs) => inputs.documents);
  const sources = new Map(
    all.flatMap((inputs) => inputs.sources).map((source) => [resolve(source.file), source]),
  );
  return {
    documents: await distinctFiles([
      ...documents.filter(({ named }) => named),
      ...documents,
      ...documents.flatMap(companionsOf),
    ]),
    sources: [...sources.values()],
    notes: all.flatMap((inputs) => inputs.notes),
  };
}
