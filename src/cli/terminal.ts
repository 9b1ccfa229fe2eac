import type { TerminalOptions } from '../report/terminal/screen.js';

/** Prose is hard to read across a wider window. */
const MAX_COLUMNS = 120;

/** How to write to stdout. A pipe gets no colour and no wrapping, unless FORCE_COLOR or COLUMNS asks. */
export function terminalOptions(): TerminalOptions {
  const { NO_COLOR, FORCE_COLOR, COLUMNS, TERM } = process.env;
  const { isTTY, columns } = process.stdout;
  const wanted = FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : isTTY && TERM !== 'dumb';
  const width = Number(COLUMNS) || columns;
  return { color: Boolean(wanted) && !NO_COLOR, width: width > 0 ? Math.min(width, MAX_COLUMNS) : undefined };
}
