import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { BulwarkError } from '../base/errors.js';
import type { Config } from '../guard/config/schema.js';
import { collect } from './parsers.js';

interface Flags {
  config?: string;
  listen?: string;
  store?: string;
  lock?: string;
  env?: string[];
  check?: boolean;
  import?: string;
}

const DEFAULT_FILE = 'bulwark.yaml';

const EXAMPLES = `
The decision log goes to standard output, as JSON lines. Without a file there is one local user.

Examples:
  mcp-bulwark guard http://127.0.0.1:3000/mcp         serve it on http://127.0.0.1:8080/mcp
  mcp-bulwark guard --env API_KEY -- node server.js   one process for each session
  mcp-bulwark guard --config bulwark.yaml             many users, with auth and handles
  mcp-bulwark guard --config bulwark.yaml --check
  mcp-bulwark guard --config bulwark.yaml --import handles.json`;

export function define(command: Command): void {
  command
    .usage('[options] [URL | -- COMMAND...]')
    .argument('[target...]', "the server's URL, or after -- the command that starts it")
    .option('--config <file>', `the configuration (default without a target: ${DEFAULT_FILE})`)
    .option('--listen <address>', 'HOST:PORT to serve on (default: 127.0.0.1:8080)')
    .option('--store <location>', 'memory, a folder or a redis:// URL (default without a file: memory)')
    .option('--lock <file>', 'withhold tools that differ from this lock file')
    .option(
      '--env <name>',
      "pass one of the guard's environment variables to the command; repeatable",
      collect,
    )
    .option('--check', 'check the configuration, its secrets, the store and the issuer, and exit')
    .option('--import <file>', 'grant handles that predate the guard, and exit')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function configure(target: string[], flags: Flags): Promise<{ config: Config; folder: string }> {
  const { loadConfig, parseConfig } = await import('../guard/config/load.js');
  const { listen, store, lock, env = [] } = flags;
  const overrides = {
    ...(listen && { listen }),
    ...(store && { store: store === 'memory' || store.includes('://') ? store : resolve(store) }),
    ...(lock && { lock: resolve(lock) }),
  };
  const file = flags.config ?? (target.length === 0 && existsSync(DEFAULT_FILE) ? DEFAULT_FILE : undefined);
  if (file && target.length + env.length > 0)
    throw new BulwarkError(
      'usage',
      `${file} names the upstream and its environment, so give no target or --env.`,
    );
  if (file) return loadConfig(file, overrides);
  const [first] = target;
  const isUrl = target.length === 1 && /^https?:\/\//i.test(first ?? '');
  if (!isUrl && !(first && process.argv.includes('--'))) {
    throw new BulwarkError('usage', 'Name the server to guard.', {
      nextStep: 'Give a URL that starts with http:// or https://, a command after --, or --config FILE.',
    });
  }
  const upstream = {
    ...(isUrl ? { url: first } : { command: target }),
    env: Object.fromEntries(env.map((name) => [name, { env: name }])),
  };
  return { config: parseConfig({ store: 'memory', ...overrides, upstream }), folder: process.cwd() };
}

async function run(target: string[], flags: Flags): Promise<void> {
  const { config, folder } = await configure(target, flags);
  const actions = await import('./guard-actions.js');
  if (flags.check) await actions.check(config, folder);
  else if (flags.import) await actions.importFile(config, folder, flags.import);
  else await actions.serve(config, folder);
}
