import type { Command } from 'commander';
import { EXIT } from '../findings/report.js';
import { runLongWork } from './long-work.js';
import { terminalOptions } from './terminal.js';

const HELP = `
Everything runs on loopback, and every verdict is measured in this run. The exit
code is 0 when the guard has closed every flaw that the first audit found.

Examples:
  mcp-bulwark demo`;

export function define(command: Command): void {
  command.addHelpText('after', HELP).action(async () => {
    const [{ runDemo }, { renderDemo, rowsOf }] = await Promise.all([
      import('./demo-run.js'),
      import('./demo-text.js'),
    ]);
    const demo = await runLongWork(runDemo);
    const rows = rowsOf(demo);
    process.stdout.write(renderDemo(demo, rows, terminalOptions()));
    process.exitCode = rows.every(({ closed }) => closed) ? EXIT.clean : EXIT.failed;
  });
}
