import type { Result } from '../findings/result.js';
import { Screen, SEVERITY_STYLES, type Span, type TerminalOptions } from '../report/terminal/screen.js';
import type { Demo } from './demo-run.js';

const VERDICT_WIDTH = 17;

export interface Row {
  check: string;
  /** The worst result of each audit. */
  before: Result;
  after: Result;
  /** It failed, and now passes. A check that merely was not run again is not closed. */
  closed: boolean;
}

export function rowsOf({ planted, before, after }: Demo): Row[] {
  return planted.map((check) => {
    const [first, second] = [before, after].map(({ results }) =>
      results.find((result) => result.check === check),
    );
    if (!first || !second) throw new Error(`The audit has no check named ${check}.`);
    return {
      check,
      before: first,
      after: second,
      closed: first.outcome === 'fail' && second.outcome === 'pass',
    };
  });
}

function verdictOf({ outcome, severity }: Result): Span {
  if (outcome === 'fail') return [`fail (${severity})`.padEnd(VERDICT_WIDTH), SEVERITY_STYLES[severity]];
  return [outcome.padEnd(VERDICT_WIDTH), outcome === 'pass' ? 'green' : 'yellow'];
}

export function renderDemo({ before, after }: Demo, rows: readonly Row[], options: TerminalOptions): string {
  const screen = new Screen(options);
  const width = Math.max(...rows.map(({ check }) => check.length)) + 3;
  screen.line(0, 'One flawed MCP server, audited directly and then behind the guard.');
  screen.heading(`${'Check'.padEnd(width)}${'Before'.padEnd(VERDICT_WIDTH)}Behind the guard`);
  for (const row of rows)
    screen.line(0, row.check.padEnd(width), verdictOf(row.before), verdictOf(row.after));
  screen.heading('What the audits saw');
  for (const row of rows) {
    screen.line(0, [row.check, 'cyan']);
    screen.facts(2, [
      ['Before', row.before.message],
      ['After', row.after.message],
    ]);
  }
  const closed = rows.filter((row) => row.closed).length;
  const seconds = ((before.durationMs + after.durationMs) / 1000).toFixed(1);
  screen.heading(
    `The guard closed ${closed} of ${rows.length} flaws. The two audits took ${seconds} s.`,
    closed === rows.length ? 'green' : 'red',
  );
  screen.line(0, 'Now your own server: mcp-bulwark audit http://127.0.0.1:3000/mcp');
  return screen.toString();
}
