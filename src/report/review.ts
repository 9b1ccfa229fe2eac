import type { Note, Report } from '../findings/report.js';
import type { Severity } from '../findings/result.js';
import { withFingerprints } from './fingerprint.js';
import type { Finding, ReviewedReport } from './reviewed.js';
import type { Waiver } from './waivers.js';

export interface Policy {
  failOn?: Severity;
  waivers?: readonly Waiver[];
  baseline?: ReviewedReport;
}

/** A waiver holds through its last day. @param now An ISO time in UTC. */
export function hasExpired({ expires }: Waiver, now: string): boolean {
  return expires < now.slice(0, 10);
}

/** Names each failure, and marks those that a waiver or the baseline accepts. */
export function review(plain: Report, { failOn, waivers = [], baseline }: Policy): ReviewedReport {
  const report = withFingerprints(plain);
  const unused = new Map(waivers.map((waiver) => [waiver.finding, waiver]));
  // What the baseline held under a waiver stays accepted only as long as that waiver does.
  const known =
    baseline && new Set(baseline.results.filter(({ waiver }) => !waiver).map((r) => r.fingerprint));
  const results = report.results.map((result): Finding => {
    const { fingerprint } = result;
    if (!fingerprint) return result;
    const waiver = unused.get(fingerprint);
    unused.delete(fingerprint);
    return {
      ...result,
      waiver: waiver && {
        reason: waiver.reason,
        expires: waiver.expires,
        expired: hasExpired(waiver, report.startedAt) || undefined,
      },
      baseline: known && (known.has(fingerprint) ? 'known' : 'new'),
    };
  });
  const notes = [...report.notes, ...unusedNotes(report, [...unused.keys()])];
  if (baseline && baseline.command !== report.command)
    notes.push({ message: `The baseline is a report of ${baseline.command}, not of ${report.command}.` });
  return { ...report, failOn, results, notes };
}

/** One file may serve several commands, so only a waiver whose check gave a verdict here is worth a note. */
function unusedNotes({ results }: Report, fingerprints: string[]): Note[] {
  const judged = new Set(
    results.filter(({ outcome }) => ['pass', 'fail'].includes(outcome)).map((r) => r.check),
  );
  return fingerprints
    .filter((fingerprint) => judged.has(fingerprint.replace(/:.*/, '')))
    .map((fingerprint) => ({
      message: `The waiver for ${fingerprint} matches nothing here: that finding is gone, has changed, or belongs to another run.`,
    }));
}
