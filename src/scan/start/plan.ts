import { basename, dirname, resolve, sep } from 'node:path';
import { parseEnv } from 'node:util';
import { getDefaultEnvironment } from '@modelcontextprotocol/sdk/client/stdio.js';
import { withSlashes } from '../../analysis/path-reach.js';
import { expand, type Reference } from '../../analysis/variables.js';
import { readTextFile } from '../../base/files.js';
import type { Target } from '../../client/dialer.js';
import { CLIENT_FOLDER, CLIENTS } from '../config/clients.js';
import type { Machine } from '../config/locations.js';
import type { ConfigEntry } from '../config/model.js';
import { unwrapped } from '../config/wrapped.js';
import { hazardOf } from '../launch/hazards.js';
import type { Setting, Word } from '../launch/word.js';

/** How to reach a configured server, with its variables filled in. It holds secrets. */
export interface Plan {
  target: Target;
  headers: Record<string, string>;
}

/** `npx` and `uvx` may have to download the server first. */
export const START_TIMEOUT_MS = 60_000;

/** Why a server is left alone, and what would change that. */
export interface Obstacle {
  reason: string;
  enable: string;
}

function projectFolder({ scope }: ConfigEntry): string {
  let folder = scope ?? process.cwd();
  while (CLIENT_FOLDER.test(withSlashes(folder))) folder = dirname(folder);
  return folder;
}

function obstacleOf({ disabled, transport, launch }: ConfigEntry): Obstacle | undefined {
  if (disabled) return { reason: 'it is disabled', enable: 'Enable the server in the config.' };
  if (transport === 'unknown')
    return {
      reason: 'its entry does not say how',
      enable: 'Give the server a command or a URL, of a known type.',
    };
  return launch.scripts.some(hazardOf)
    ? { reason: 'its command is dangerous', enable: 'Fix what config-shell reports.' }
    : undefined;
}

/** Fills in an entry's variables as its client would. No helper is run, and no `${file:…}` is read. */
export async function planStart(written: ConfigEntry, { home, env }: Machine): Promise<Plan | Obstacle> {
  const entry = unwrapped(written);
  const obstacle = obstacleOf(entry);
  if (obstacle) return obstacle;
  const folder = projectFolder(entry);
  const editor: Record<string, string> = {
    workspaceFolder: folder,
    workspaceFolderBasename: basename(folder),
    userHome: home,
    pathSeparator: sep,
  };
  const missing = new Set<string>();
  const lookUp = ({ form, name, fallback }: Reference): string | undefined => {
    const { variables } = CLIENTS[entry.client];
    if (variables ? !variables.includes(form) : form === 'bare') return undefined;
    const value = form === 'editor' ? editor[name] : env[name.replace(/^secrets\./, '')] || fallback;
    // A shell, or mcp-remote, fills in what the entry itself sets.
    const isSetLater = entry.env.some((setting) => setting.name === name && !setting.text.includes(name));
    if (value === undefined && !isSetLater) missing.add(name);
    return value;
  };
  const fill = ({ text }: Word): string => expand(text, lookUp);
  const filled = (settings: readonly Setting[]): Record<string, string> =>
    Object.fromEntries(settings.map((setting) => [setting.name, fill(setting)]));

  const forwarded = (toHeader: boolean): Record<string, string> =>
    Object.fromEntries(
      entry.forwarded
        .filter(({ header, variable }) => (header !== undefined) === toHeader && env[variable])
        .map(({ variable, header, prefix = '' }) => [header ?? variable, prefix + env[variable]]),
    );
  const target: Target =
    entry.url && entry.transport !== 'stdio'
      ? fill(entry.url)
      : {
          command: entry.command.map(fill),
          cwd: resolve(folder, entry.cwd ? fill(entry.cwd) : ''),
          env: {
            // PATH, HOME and a few more: none of the user's other secrets.
            ...getDefaultEnvironment(),
            ...(entry.envFile && parseEnv(await readTextFile(resolve(folder, fill(entry.envFile))))),
            ...forwarded(false),
            ...filled(entry.env),
          },
        };
  const headers = { ...forwarded(true), ...filled(entry.headers) };
  if (missing.size === 0) return { target, headers };
  return {
    reason: `there is no value for ${[...missing].join(', ')}`,
    enable: 'Set the variable in the environment, or use `mcp-bulwark audit`.',
  };
}
