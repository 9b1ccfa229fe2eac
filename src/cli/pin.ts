import { type Command, Option } from 'commander';
import { LOCK_FILE } from '../pins/paths.js';
import { collect } from './parsers.js';
import { parsePinName } from './pin-audit-options.js';
import { addTargetOptions, type TargetOptions } from './target-options.js';

export interface PinFlags extends TargetOptions {
  lock?: string;
  name?: string;
  check?: boolean;
  approve?: string[];
  approveAll?: boolean;
  fromConfig?: boolean;
  server?: string[];
  forget?: string;
}

const HELP = `
A server's first listing is recorded. After that each change is shown, riskiest first,
and at a terminal you are asked about it. Without a target, pin reviews what wrap
has withheld.

Exit codes: 0 all is approved, 1 a change is not, 2 could not start, 3 a server could
not be listed in full.

Examples:
  mcp-bulwark pin -- node server.js
  mcp-bulwark pin --check https://mcp.example.com/mcp
  mcp-bulwark pin --approve search --approve instructions -- node server.js
  mcp-bulwark pin --from-config .mcp.json
  mcp-bulwark pin`;

export function define(command: Command): void {
  addTargetOptions(command)
    .option('--lock <file>', `default: ${LOCK_FILE}`)
    .option('--name <name>', "the server's name in the lock (default: what it calls itself)", parsePinName)
    .addOption(
      new Option('--check', 'show the changes and write nothing, for CI').conflicts([
        'approve',
        'approveAll',
      ]),
    )
    .option('--approve <name[@digest]>', 'approve the change of this name (repeatable)', collect)
    .option('--approve-all', 'approve every change that is not critical')
    .addOption(
      new Option(
        '--from-config',
        'start the servers of the configs that follow, or of all that scan finds',
      ).conflicts(['name', 'header']),
    )
    .option('--server <name>', 'with --from-config: only this server (repeatable)', collect)
    .addOption(new Option('--forget <name>', "remove this server's pin").conflicts(['check', 'fromConfig']))
    .addHelpText('after', HELP)
    .action(async (words: string[], flags: PinFlags) => {
      if (flags.server && !flags.fromConfig) command.error('error: --server needs --from-config.');
      if (flags.check && !flags.fromConfig && words.length === 0)
        command.error('error: --check needs a URL, a command or --from-config.');
      if (flags.forget !== undefined && words.length > 0) command.error('error: --forget takes no target.');
      process.exitCode = await (await import('./pin-run.js')).run(words, flags);
    });
}
