import { visible } from '../base/visible.js';
import type { Report } from '../findings/report.js';

/** One line for each result, worst first. */
export function renderTerminal(report: Report): string {
  return report.results
    .map(
      (result) =>
        `${visible(`${result.outcome} ${result.severity} ${result.check} ${result.subject}: ${result.message}`)}\n`,
    )
    .join('');
}
