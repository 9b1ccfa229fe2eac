import { groupBy } from '../../base/group.js';
import type { CheckInfo } from '../../findings/check.js';
import { checkFacts, checkProse, FAMILIES } from '../wording.js';
import { Screen, SEVERITY_STYLES, type TerminalOptions } from './screen.js';

/** @param commands The commands that run the check. */
export function renderExplanation(check: CheckInfo, commands: string[], options: TerminalOptions): string {
  const screen = new Screen(options);
  screen.line(0, [check.id, 'bold'], `  ${check.title}`);
  screen.gap();
  screen.facts(2, [['Severity', check.severity], ['Run by', commands.join(', ')], ...checkFacts(check)]);
  for (const [heading, text] of checkProse(check)) {
    screen.heading(heading);
    screen.line(2, text);
  }
  return screen.toString();
}

export function renderCheckList(checks: readonly CheckInfo[], options: TerminalOptions): string {
  const screen = new Screen(options);
  const width = Math.max(...checks.map(({ id }) => id.length)) + 2;
  for (const [family, members] of groupBy(checks, (check) => check.family)) {
    screen.heading(FAMILIES[family]);
    for (const { id, severity, title } of members)
      screen.hanging(2, id.padEnd(width), [severity.padEnd(10), SEVERITY_STYLES[severity]], title);
  }
  screen.gap();
  screen.line(0, 'Run `mcp-bulwark explain CHECK` for the risk, the method and the fix.');
  return screen.toString();
}
