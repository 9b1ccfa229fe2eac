import { Screen, type Span } from '../report/terminal/screen.js';
import { terminalOptions } from './terminal.js';

/** Writes one line to stdout, escaped and wrapped. */
export function say(...spans: Span[]): void {
  const screen = new Screen(terminalOptions());
  screen.line(0, ...spans);
  process.stdout.write(screen.toString());
}
