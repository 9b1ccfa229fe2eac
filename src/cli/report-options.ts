import { type Command, Option } from 'commander';
import { exitCodeOf, type Report } from '../findings/report.js';
import { SEVERITIES, type Severity } from '../findings/result.js';
import { renderTerminal } from '../report/terminal.js';

export interface ReportOptions {
  format: 'terminal' | 'json';
  failOn: Severity;
}

/** The options of every command that ends in a report. */
export function addReportOptions(command: Command): Command {
  return command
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
  process.stdout.write(
    options.format === 'json' ? `${JSON.stringify(report, null, 2)}\n` : renderTerminal(report),
  );
  process.exitCode = exitCodeOf(report, options.failOn);
}
