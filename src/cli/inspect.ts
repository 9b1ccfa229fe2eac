import { type Command, Option } from 'commander';
import { visible } from '../base/visible.js';
import { EXIT } from '../findings/report.js';
import { runLongWork } from './long-work.js';
import { addTargetOptions, type TargetOptions } from './target-options.js';

interface Flags extends TargetOptions {
  format: 'terminal' | 'json';
}

const HELP = `
A token comes from MCP_BULWARK_TOKEN. The exit code is 3 if a list was read only in part.

Examples:
  mcp-bulwark inspect http://127.0.0.1:3000/mcp
  mcp-bulwark inspect --format json -- node server.js > listing.json`;

export function define(command: Command): void {
  addTargetOptions(command)
    .addOption(
      new Option('--format <format>', 'json is a saved listing, which scan reads')
        .choices(['terminal', 'json'])
        .default('terminal'),
    )
    .addHelpText('after', HELP)
    .action(run);
}

async function run(words: string[], flags: Flags): Promise<void> {
  const [{ inspect }, { readTarget }, { renderListing, listingAsJson }] = await Promise.all([
    import('../client/inspect.js'),
    import('./read-target.js'),
    import('./listing-text.js'),
  ]);
  const { target, ...settings } = await readTarget(words, flags);
  const inspection = await runLongWork(({ signal, onProgress }) => {
    onProgress('Waiting for the server');
    return inspect(target, { ...settings, signal });
  });
  process.stdout.write(flags.format === 'json' ? listingAsJson(inspection) : renderListing(inspection));
  for (const { message } of inspection.notes) process.stderr.write(`note: ${visible(message)}\n`);
  if (inspection.notes.some(({ incomplete }) => incomplete)) process.exitCode = EXIT.incomplete;
}
