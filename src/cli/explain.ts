import { type Command, Option } from 'commander';
import { BulwarkError } from '../base/errors.js';
import { visibleJson } from '../base/visible.js';
import { type CheckInfo, infoOf } from '../findings/check.js';
import { terminalOptions } from './terminal.js';

const EXAMPLES = `
Examples:
  mcp-bulwark explain                      list every check
  mcp-bulwark explain session-owner-post   its risk, method and fix`;

export function define(command: Command): void {
  command
    .argument('[check]', 'the id of a check')
    .addOption(
      new Option('--format <format>', 'output format').choices(['terminal', 'json']).default('terminal'),
    )
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(typed: string | undefined, { format }: { format: string }): Promise<void> {
  const { ALL_CHECKS, commandsRunning } = await import('./all-checks.js');
  const { renderCheckList, renderExplanation } = await import('../report/terminal/explain.js');
  const check = typed === undefined ? undefined : await findCheck(typed, ALL_CHECKS);
  if (format === 'json') {
    const describe = (one: CheckInfo): object => ({ ...infoOf(one), commands: commandsRunning(one.id) });
    console.log(visibleJson(check ? describe(check) : ALL_CHECKS.map(describe)));
  } else if (check) {
    process.stdout.write(renderExplanation(check, commandsRunning(check.id), terminalOptions()));
  } else {
    process.stdout.write(renderCheckList(ALL_CHECKS, terminalOptions()));
  }
}

async function findCheck(typed: string, checks: readonly CheckInfo[]): Promise<CheckInfo> {
  // A finding's fingerprint starts with the id of its check.
  const wanted = typed.trim().toLowerCase().replace(/:.*/, '').replace(/[_ ]/g, '-');
  const check = checks.find(({ id }) => id === wanted);
  if (check) return check;
  const { nearIds } = await import('../report/near-ids.js');
  const near = wanted
    ? nearIds(
        wanted,
        checks.map(({ id }) => id),
      )
    : [];
  const hint = near.length > 0 ? `Did you mean ${near.join(', ')}?\n` : '';
  throw new BulwarkError('unknown-check', `There is no check "${typed}".`, {
    nextStep: `${hint}Run \`mcp-bulwark explain\` for the list.`,
  });
}
