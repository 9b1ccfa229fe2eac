import { groupBy } from '../base/group.js';
import { identityOf } from './fingerprint.js';
import { worstFirst } from './outline.js';
import type { Finding, ReviewedReport } from './reviewed.js';
import { reasonOf } from './wording.js';

export interface Comparison {
  new: Finding[];
  /** The same subject fails the same check, with other content or another severity. */
  changed: Finding[];
  /** The check looked again and did not find it. */
  resolved: Finding[];
  /** Failed earlier, and the later report cannot say whether it still does. */
  unconfirmed: (Finding & { why: string })[];
  unchanged: Finding[];
  /** Checks that passed earlier and have no verdict now. */
  noLongerChecked: { check: string; why: string }[];
}

const failuresOf = ({ results }: ReviewedReport): Finding[] =>
  worstFirst(results.filter(({ outcome }) => outcome === 'fail'));

/** Tells why `later` has no verdict on what an earlier result judged, if it has none. */
function doubtsIn(later: ReviewedReport): (earlier: Finding) => string | undefined {
  const servers = new Set(later.servers.map(({ name }) => name));
  const unread = [
    ...later.notes.filter(({ incomplete }) => incomplete),
    ...later.results.filter(({ outcome }) => outcome === 'error'),
  ];
  const partlyRead = new Set(unread.map(({ location }) => location?.file));
  const keyOf = (check: string, server?: string): string => JSON.stringify([check, server]);
  const gaps = later.results.filter(({ outcome }) => outcome === 'skipped' || outcome === 'error');
  const gapsByKey = groupBy(gaps, ({ check, server }) => keyOf(check, server));
  const verdicts = later.results.filter(({ outcome }) => outcome === 'pass' || outcome === 'fail');
  const judged = new Set(verdicts.flatMap(({ check, server }) => [keyOf(check), keyOf(check, server)]));
  const byCheck = groupBy(later.results, ({ check }) => check);
  return ({ check, server, location }) => {
    if (server && !servers.has(server)) return `The later report has no server named ${server}.`;
    if (location && partlyRead.has(location.file)) return `${location.file} was not read in full.`;
    const key = keyOf(check, server);
    const [gap] = gapsByKey.get(key) ?? (judged.has(key) ? [] : (gapsByKey.get(keyOf(check)) ?? []));
    if (gap) return gap.message;
    if (judged.has(keyOf(check))) return undefined;
    const [other] = byCheck.get(check) ?? [];
    return other ? reasonOf(other) : 'The later report does not have this check.';
  };
}

/** Both reports need their fingerprints. A finding is `resolved` only if its check ran again. */
export function compareReports(earlier: ReviewedReport, later: ReviewedReport): Comparison {
  const [before, after] = [failuresOf(earlier), failuresOf(later)];
  const fingerprintsOf = (findings: Finding[]): Set<unknown> => new Set(findings.map((f) => f.fingerprint));
  const [was, is] = [fingerprintsOf(before), fingerprintsOf(after)];
  const gone = groupBy(
    before.filter(({ fingerprint }) => !is.has(fingerprint)),
    identityOf,
  );
  const doubtAbout = doubtsIn(later);
  const comparison: Comparison = {
    new: [],
    changed: [],
    resolved: [],
    unconfirmed: [],
    unchanged: [],
    noLongerChecked: [],
  };
  for (const finding of after) {
    if (was.has(finding.fingerprint)) comparison.unchanged.push(finding);
    else comparison[gone.get(identityOf(finding))?.pop() ? 'changed' : 'new'].push(finding);
  }
  for (const finding of [...gone.values()].flat()) {
    const why = doubtAbout(finding);
    if (why) comparison.unconfirmed.push({ ...finding, why });
    else comparison.resolved.push(finding);
  }
  const passes = earlier.results.filter(({ outcome }) => outcome === 'pass');
  for (const [check, results] of groupBy(passes, (result) => result.check)) {
    const why = results.map(doubtAbout).find(Boolean);
    if (why) comparison.noLongerChecked.push({ check, why });
  }
  return comparison;
}

export const COMPARISON_HEADINGS = {
  new: 'New',
  changed: 'Changed',
  unconfirmed: 'Not checked again',
  resolved: 'No longer found',
  unchanged: 'Unchanged',
} as const;

export type ComparisonKind = keyof typeof COMPARISON_HEADINGS;

/** Every kind of finding, with the sentence to show for each one. */
export function sectionsOf(comparison: Comparison): { kind: ComparisonKind; findings: Finding[] }[] {
  const unconfirmed = comparison.unconfirmed.map((finding) => ({ ...finding, message: finding.why }));
  return (Object.keys(COMPARISON_HEADINGS) as ComparisonKind[]).map((kind) => ({
    kind,
    findings: kind === 'unconfirmed' ? unconfirmed : comparison[kind],
  }));
}

export const NO_LONGER_CHECKED = 'Passed earlier, without a verdict now';

export function comparisonTally(comparison: Comparison): string {
  const counts = sectionsOf(comparison).map(
    ({ kind, findings }) => `${findings.length} ${COMPARISON_HEADINGS[kind].toLowerCase()}`,
  );
  return `${counts.join(', ')}.`;
}
