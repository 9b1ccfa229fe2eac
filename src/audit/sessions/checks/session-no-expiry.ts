import { fail, pass } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type ExpiryFacts, expiry } from '../probes/expiry.js';

export const sessionNoExpiry: AuditCheck<ExpiryFacts> = {
  id: 'session-no-expiry',
  family: 'sessions',
  title: 'Idle sessions do not expire',
  severity: 'medium',
  basis: 'hardening',
  cwe: [613, 772],
  advisories: [],
  risk: 'Most clients never end their sessions. Without expiry the table only grows, and a leaked id works for ever.',
  method:
    'Leaves a session idle for the time given with --expiry, and then uses it. A longer timeout than that reads as a failure. An HTTP+SSE session that ends with its stream needs no timeout.',
  fix: 'End a session after some time with no request and no open stream, such as 30 minutes.',
  probe: expiry,
  judge: ({ waitedMs, after, control }) =>
    control
      ? pass(
          `A session was gone after ${waitedMs / 1000} s of idleness (${after.outcome}).`,
          evidenceOf(after, control),
        )
      : fail(`A session was still there after ${waitedMs / 1000} s of idleness.`, evidenceOf(after)),
};
