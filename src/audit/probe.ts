import { type Check, notApplicable, skipped, type Verdict } from '../findings/check.js';
import type { Endpoint } from './endpoint.js';

/**
 * The order of work. Servers limit rates and lock addresses out, so what needs few requests goes
 * first. `load` may exhaust the server, and `burst` the owner's allowance, so they come last.
 */
export const STAGES = ['request', 'session', 'auth', 'call', 'sampling', 'wait', 'load', 'burst'] as const;

/** Gathers facts from one endpoint. It runs once there, however many checks or other probes need it. */
export interface Probe<Facts> {
  stage: (typeof STAGES)[number];
  /** The facts are the same in every era, so only the first endpoint is probed. */
  once?: boolean;
  /** Throws `Inconclusive` when there is nothing to judge. Connections that it opens are closed for it. */
  run(endpoint: Endpoint): Promise<Facts>;
}

/** A check of `audit`: a probe, and a pure judgement of what the probe gathers. */
export interface AuditCheck<Facts = unknown> extends Check<Facts> {
  probe: Probe<Facts>;
}

/** Ends a probe with the verdict for every check that needs it: `skipped`, `not-applicable` or `error`. */
export class Inconclusive extends Error {
  readonly verdict: Verdict;

  constructor(verdict: Verdict) {
    super(verdict.message);
    this.verdict = verdict;
  }
}

/** For a `catch` in a probe that can go on after an inconclusive step. Any other error is thrown on. */
export function verdictOf(error: unknown): Verdict {
  if (error instanceof Inconclusive) return error.verdict;
  throw error;
}

/** For a `catch` in a probe that can do without the step. */
export function ignoreInconclusive(error: unknown): undefined {
  verdictOf(error);
}

/** The endpoint's URL. */
export function requireHttp(endpoint: Endpoint): URL {
  if (!endpoint.url) throw new Inconclusive(notApplicable('The server runs over stdio, for one client.'));
  return endpoint.url;
}

export function requireLoad({ run }: Endpoint): void {
  if (run.options.load) return;
  throw new Inconclusive(
    skipped('The probe could disturb other users.', 'Add --load, against a staging server.'),
  );
}
