import {
  COMPARISON_HEADINGS,
  type Comparison,
  type ComparisonKind,
  comparisonTally,
  NO_LONGER_CHECKED,
  sectionsOf,
} from '../compare.js';
import type { ReviewedReport } from '../reviewed.js';
import { subjectSpans } from './finding.js';
import { Screen, type Style, type TerminalOptions } from './screen.js';

const STYLES: Record<ComparisonKind, Style> = {
  new: 'red',
  changed: 'red',
  unconfirmed: 'yellow',
  resolved: 'green',
  unchanged: 'bold',
};

export function renderComparison(
  comparison: Comparison,
  later: ReviewedReport,
  options: TerminalOptions,
): string {
  const screen = new Screen(options);
  for (const { kind, findings } of sectionsOf(comparison)) {
    if (findings.length > 0) screen.heading(COMPARISON_HEADINGS[kind], STYLES[kind]);
    for (const finding of findings) {
      const said = kind === 'unchanged' || kind === 'resolved' ? '' : finding.message;
      screen.hanging(
        2,
        '- ',
        `${finding.check} (${finding.severity})  `,
        ...subjectSpans(finding, later),
        said,
      );
    }
  }
  if (comparison.noLongerChecked.length > 0) screen.heading(NO_LONGER_CHECKED, 'yellow');
  for (const { check, why } of comparison.noLongerChecked)
    screen.hanging(2, '- ', `${check}: `, [why, 'dim']);
  screen.heading(comparisonTally(comparison));
  return screen.toString();
}
