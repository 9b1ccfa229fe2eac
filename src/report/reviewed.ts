import { exitCodeOf, type Report } from '../findings/report.js';
import { atLeast, type Result, type Severity } from '../findings/result.js';

export const DEFAULT_FAIL_ON: Severity = 'medium';

/** A result and what was decided about it. Only a failure has the further fields, and it stays a failure. */
export interface Finding extends Result {
  /** `check:hash`, the same from run to run while the finding's content is. */
  fingerprint?: string;
  waiver?: { reason: string; expires: string; expired?: boolean };
  /** Whether the baseline holds this finding. Absent when there was no baseline. */
  baseline?: 'new' | 'known';
}

/** A report as it is printed and saved. A plain `Report` is one in which nothing has been accepted. */
export interface ReviewedReport extends Report {
  results: Finding[];
  failOn?: Severity;
}

/** Why a failure does not count, if it does not. A baseline cannot prolong a waiver that has run out. */
export function acceptanceOf({ waiver, baseline }: Finding): string | undefined {
  if (waiver) return waiver.expired ? undefined : `Waived until ${waiver.expires}: ${waiver.reason}`;
  return baseline === 'known' ? 'Already in the baseline.' : undefined;
}

export function lapseOf({ waiver }: Finding): string | undefined {
  return waiver?.expired ? `Its waiver ran out on ${waiver.expires}.` : undefined;
}

/** Why a failure leaves the exit code alone, if it does. */
export function toleranceOf(
  finding: Finding,
  { failOn = DEFAULT_FAIL_ON }: ReviewedReport,
): string | undefined {
  return (
    acceptanceOf(finding) ?? (atLeast(finding.severity, failOn) ? undefined : `Below --fail-on ${failOn}.`)
  );
}

export function reviewedExitCode(report: ReviewedReport): number {
  const results = report.results.filter((finding) => !acceptanceOf(finding));
  return exitCodeOf({ ...report, results }, report.failOn ?? DEFAULT_FAIL_ON);
}
