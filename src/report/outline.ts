import { groupBy } from '../base/group.js';
import type { CheckInfo } from '../findings/check.js';
import { EXIT } from '../findings/report.js';
import { type Outcome, SEVERITIES, type Severity } from '../findings/result.js';
import {
  acceptanceOf,
  DEFAULT_FAIL_ON,
  type Finding,
  type ReviewedReport,
  reviewedExitCode,
} from './reviewed.js';
import { count, reasonOf } from './wording.js';

/** The failures of one check, worst first. They share a fix. */
export interface FailureGroup {
  id: string;
  check: CheckInfo | undefined;
  severity: Severity;
  findings: Finding[];
}

/** Checks that gave no verdict, for one reason. */
export interface Gap {
  reason: string;
  checks: string[];
}

/** Only `clean` means that everything was looked at and nothing was found. */
export type Tone = 'failed' | 'incomplete' | 'qualified' | 'clean';

/** A report in the order in which a person reads it. Every format for people is drawn from this. */
export interface Outline {
  failures: FailureGroup[];
  /** Waived, or in the baseline. */
  accepted: Finding[];
  errors: Gap[];
  /** By what would let the checks run. */
  unchecked: { enable: string; gaps: Gap[] }[];
  /** Checks that passed wherever they applied. */
  passed: string[];
  notApplicable: string[];
  tone: Tone;
  headline: string;
  /** What the headline rests on. */
  tally: string;
}

const idsOf = (findings: Finding[]): string[] => [...new Set(findings.map(({ check }) => check))];

function gapsOf(findings: Finding[], report: ReviewedReport): Gap[] {
  const reason = (finding: Finding): string => {
    const where = finding.location?.file ?? (report.servers.length > 1 ? finding.server : undefined);
    return where ? `${where}: ${reasonOf(finding)}` : reasonOf(finding);
  };
  return [...groupBy(findings, reason)].map(([reason, group]) => ({ reason, checks: idsOf(group) }));
}

export function worstFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity));
}

export function outlineOf(report: ReviewedReport): Outline {
  const byOutcome = groupBy(report.results, ({ outcome }) => outcome);
  const having = (outcome: Outcome): Finding[] => byOutcome.get(outcome) ?? [];
  const failed = worstFirst(having('fail'));
  const open = failed.filter((finding) => !acceptanceOf(finding));
  const accepted = failed.filter(acceptanceOf);
  const unsettled = new Set(idsOf([...failed, ...having('error'), ...having('skipped')]));
  const passed = idsOf(having('pass')).filter((id) => !unsettled.has(id));
  const notApplicable = idsOf(having('not-applicable')).filter(
    (id) => !unsettled.has(id) && !passed.includes(id),
  );
  const partial = report.notes.filter(({ incomplete }) => incomplete).length;
  const skipped = idsOf(having('skipped')).length;
  const tally = [
    `${count(passed.length, 'check')} passed`,
    skipped > 0 && `${skipped} not checked`,
    byOutcome.has('error') && `${idsOf(having('error')).length} ended in error`,
    accepted.length > 0 && `${count(accepted.length, 'finding')} accepted`,
    partial > 0 && `${count(partial, 'input')} covered only in part`,
  ];
  return {
    failures: [...groupBy(open, ({ check }) => check)].map(([id, findings]) => ({
      id,
      check: report.checks.find((check) => check.id === id),
      severity: findings[0].severity,
      findings,
    })),
    accepted,
    errors: gapsOf(having('error'), report),
    unchecked: [...groupBy(having('skipped'), ({ enable }) => enable ?? '')]
      .map(([enable, findings]) => ({ enable, gaps: gapsOf(findings, report), size: idsOf(findings).length }))
      .sort((a, b) => b.size - a.size),
    passed,
    notApplicable,
    ...conclusionOf(report, open),
    tally: `${tally.filter(Boolean).join(', ')}.`,
  };
}

function conclusionOf(report: ReviewedReport, open: Finding[]): Pick<Outline, 'tone' | 'headline'> {
  const has = (outcome: Outcome): boolean => report.results.some((result) => result.outcome === outcome);
  const bySeverity = [...groupBy(open, ({ severity }) => severity)].map(
    ([name, all]) => `${all.length} ${name}`,
  );
  const found = `${count(open.length, 'finding')} (${bySeverity.join(', ')})`;
  const below = `${found} below --fail-on ${report.failOn ?? DEFAULT_FAIL_ON}`;
  const code = reviewedExitCode(report);
  if (code === EXIT.failed) return { tone: 'failed', headline: `Failed: ${found}.` };
  if (code === EXIT.incomplete) {
    const headline = `Incomplete: this is not a clean result${open.length > 0 ? `, and has ${below}` : ''}.`;
    return { tone: 'incomplete', headline };
  }
  if (open.length > 0) return { tone: 'qualified', headline: `${below}.` };
  if (has('fail')) return { tone: 'qualified', headline: 'Only accepted findings remain.' };
  if (!has('pass')) return { tone: 'qualified', headline: 'Nothing was checked.' };
  if (has('skipped')) return { tone: 'qualified', headline: 'Partly checked: no findings in what ran.' };
  return { tone: 'clean', headline: 'No findings.' };
}
