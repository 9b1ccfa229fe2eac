import type { Evidence } from './evidence.js';
import type { Location, Outcome, Result, Severity } from './result.js';

export type Family =
  'sessions' | 'state' | 'http' | 'auth' | 'definitions' | 'inputs' | 'config' | 'source' | 'client';

/** What `explain`, the reports and the page of checks say about a check. */
export interface CheckInfo {
  id: string;
  family: Family;
  /** The flaw in a few words: "Session ids can be predicted". */
  title: string;
  /** Of a failure, unless the verdict names another. */
  severity: Severity;
  /** Whether the check rests on a MUST or a SHOULD of the specification, or on plain hardening. */
  basis: 'must' | 'should' | 'hardening';
  /** The section of the specification, for a MUST or a SHOULD. */
  spec?: string;
  cwe: readonly number[];
  /** CVE or GHSA ids of published cases. */
  advisories: readonly string[];
  /** What goes wrong, and for whom. */
  risk: string;
  /** How the check decides, and what it cannot see. */
  method: string;
  fix: string;
}

/** A check's description alone, as plain data. */
export function infoOf({
  id,
  family,
  title,
  severity,
  basis,
  spec,
  cwe,
  advisories,
  risk,
  method,
  fix,
}: CheckInfo): CheckInfo {
  return { id, family, title, severity, basis, spec, cwe, advisories, risk, method, fix };
}

export interface Verdict {
  outcome: Outcome;
  message: string;
  severity?: Severity;
  server?: string;
  subject?: string;
  enable?: string;
  evidence?: Evidence[];
  digest?: string;
  location?: Location;
}

/** A pure function of gathered facts. It gives at least one verdict. */
export interface Check<Facts> extends CheckInfo {
  judge(facts: Facts): Verdict | Verdict[];
}

type Details = Omit<Verdict, 'outcome' | 'message'>;

export const pass = (message: string, details?: Details): Verdict => ({
  outcome: 'pass',
  message,
  ...details,
});
export const fail = (message: string, details?: Details): Verdict => ({
  outcome: 'fail',
  message,
  ...details,
});

/** The check was tried and could not be finished. */
export const errored = (message: string, details?: Details): Verdict => ({
  outcome: 'error',
  message,
  ...details,
});

export const notApplicable = (message: string, details?: Details): Verdict => ({
  outcome: 'not-applicable',
  message,
  ...details,
});

/** @param enable What would let the check run, as a sentence: "Add --load." */
export const skipped = (message: string, enable: string, details?: Details): Verdict => ({
  outcome: 'skipped',
  message,
  enable,
  ...details,
});

/** Where a verdict that names no subject or server of its own belongs. */
export interface Scope {
  subject: string;
  server?: string;
}

export function resultOf(check: CheckInfo, verdict: Verdict, scope: Scope): Result {
  const { outcome, message, enable } = verdict;
  return {
    check: check.id,
    outcome,
    severity: outcome === 'fail' ? (verdict.severity ?? check.severity) : 'info',
    server: verdict.server ?? scope.server,
    subject: verdict.subject ?? scope.subject,
    message: enable ? `${message} ${enable}` : message,
    enable,
    evidence: verdict.evidence ?? [],
    digest: verdict.digest,
    location: verdict.location,
  };
}

/** Judges the facts with each check. */
export function runChecks<Facts>(checks: readonly Check<Facts>[], facts: Facts, scope: Scope): Result[] {
  return checks.flatMap((check) =>
    [check.judge(facts)].flat().map((verdict) => resultOf(check, verdict, scope)),
  );
}
