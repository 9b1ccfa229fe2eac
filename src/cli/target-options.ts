import type { Command } from 'commander';
import { collect, parseDuration } from './parsers.js';

export interface TargetOptions {
  header?: string[];
  authHeader?: string;
  authScheme?: string;
  ca?: string;
  timeout?: number;
}

/** The argument and options of every command that connects to a server. `readTarget` turns them into settings. */
export function addTargetOptions(command: Command): Command {
  return command
    .usage('[options] <url>\n       mcp-bulwark '.concat(command.name(), ' [options] -- <command...>'))
    .argument('[target...]', 'a URL, or after -- a command that starts a stdio server')
    .option(
      '-H, --header <header>',
      "send 'Name: value' with every request; $NAME in the value reads a variable",
      collect,
    )
    .option('--auth-header <name>', 'the header that carries tokens (default: Authorization)')
    .option('--auth-scheme <word>', 'the word before a token (default: Bearer, in Authorization only)')
    .option('--ca <file>', 'also trust the certificate authorities in this PEM file')
    .option('--timeout <time>', 'how long to wait for one reply (default: 10s)', parseDuration);
}
