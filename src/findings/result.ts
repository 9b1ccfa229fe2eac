import type { Evidence } from './evidence.js';

/** Mildest first. */
export const SEVERITIES = ['info', 'low', 'medium', 'high', 'critical'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const OUTCOMES = ['fail', 'error', 'pass', 'skipped', 'not-applicable'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export function atLeast(severity: Severity, floor: Severity): boolean {
  return SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(floor);
}

/** Lines and columns count from 1. */
export interface Location {
  file: string;
  line: number;
  column: number;
}

/** What one check says about one subject. */
export interface Result {
  check: string;
  outcome: Outcome;
  /** `info` for every outcome but `fail`. */
  severity: Severity;
  /** The `name` of an entry in the report's `servers`. */
  server?: string;
  /** What was judged: an endpoint, a tool, a config entry. The same from run to run. */
  subject: string;
  message: string;
  /** On a `skipped` result, what would let the check run. */
  enable?: string;
  evidence: Evidence[];
  /** A hash of all that was judged, where the evidence quotes only a part. A waiver ends when it changes. */
  digest?: string;
  location?: Location;
}
