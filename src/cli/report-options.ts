import { type Command, Option } from 'commander';
import { visibleJson } from '../base/visible.js';
import { exitCodeOf, type Report } from '../findings/report.js';
import { SEVERITIES, type Severity } from '../findings/result.js';
import { terminalOptions } from './terminal.js';

export interface ReportOptions {
  format: 'terminal' | 'json';
  failOn: Severity;
  verbose?: boolean;
}

/** The options of every command that ends in a report. */
export function addReportOptions(command: Command): Command {
  return command
    .option('--verbose', 'show every exchange in full, and every result')
    .addOption(
      new Option('--format <format>', 'report format').choices(['terminal', 'json']).default('terminal'),
    )
    .addOption(
      new Option('--fail-on <severity>', 'exit 1 on a failure this severe')
        .choices(SEVERITIES)
        .default('medium'),
    );
}

/** Runs `produce`, delivers its report and sets the exit code. */
export async function deliverReport(options: ReportOptions, produce: () => Promise<Report>): Promise<void> {
  const report = await produce();
  const { renderTerminal } = await import('../report/terminal/report.js');
  process.stdout.write(
    options.format === 'json'
      ? `${visibleJson(report)}\n`
      : renderTerminal(report, { ...terminalOptions(), verbose: options.verbose }),
  );
  process.exitCode = exitCodeOf(report, options.failOn);
}
