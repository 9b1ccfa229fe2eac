import type { Location } from '../../findings/result.js';
import { transcriptOf } from '../evidence-text.js';
import { type Finding, type ReviewedReport, toleranceOf } from '../reviewed.js';
import { noteText, placeOf, subjectOf } from '../wording.js';

/** A result as a test runner would put it. Cases fail or err exactly when the exit code is not 0. */
export interface TestCase {
  check: string;
  /** Unique within the check, since CI servers merge cases of one name. */
  name: string;
  /** `tolerated` is a failure that is waived, in the baseline or below --fail-on. */
  status: 'passed' | 'failed' | 'error' | 'skipped' | 'tolerated';
  message: string;
  severity?: string;
  details: string[];
  location?: Location;
}

function caseOf(result: Finding, report: ReviewedReport, fix: string | undefined): TestCase {
  const { check, outcome, message, location, severity, fingerprint } = result;
  const base = { check, name: subjectOf(result, report), message, location, details: [] };
  if (outcome === 'pass') return { ...base, status: 'passed' };
  if (outcome === 'skipped') return { ...base, status: 'skipped' };
  if (outcome === 'not-applicable')
    return { ...base, status: 'skipped', message: `Not applicable: ${message}` };
  const details = [...(location ? [`At ${placeOf(location)}`] : []), ...transcriptOf(result.evidence)];
  if (outcome === 'error') return { ...base, status: 'error', details };
  if (fix) details.push(`Fix: ${fix}`);
  if (fingerprint) details.push(`Fingerprint: ${fingerprint}`);
  const tolerance = toleranceOf(result, report);
  if (!tolerance) return { ...base, status: 'failed', severity, details };
  return {
    ...base,
    status: 'tolerated',
    severity,
    details,
    message: `Fails (${severity}): ${message} ${tolerance}`,
  };
}

export function testCasesOf(report: ReviewedReport): TestCase[] {
  const fixes = new Map(report.checks.map(({ id, fix }) => [id, fix]));
  const cases = report.results.map((result) => caseOf(result, report, fixes.get(result.check)));
  for (const note of report.notes.filter(({ incomplete }) => incomplete)) {
    const name = note.location?.file ?? report.command;
    cases.push({ check: 'incomplete', name, status: 'error', message: noteText(note), details: [] });
  }
  const seen = new Map<string, number>();
  return cases.map((testCase) => {
    const key = JSON.stringify([testCase.check, testCase.name]);
    const copy = (seen.get(key) ?? 0) + 1;
    seen.set(key, copy);
    return copy === 1 ? testCase : { ...testCase, name: `${testCase.name} (${copy})` };
  });
}
