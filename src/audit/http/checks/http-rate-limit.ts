import { errored, fail, pass } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type BurstFacts, burst } from '../probes/burst.js';

export const httpRateLimit: AuditCheck<BurstFacts> = {
  id: 'http-rate-limit',
  family: 'http',
  title: 'One caller can send requests without limit',
  severity: 'low',
  basis: 'hardening',
  cwe: [770],
  advisories: [],
  risk: 'One caller, or one agent in a loop, can use up the server and whatever it pays for.',
  method:
    'Under --load, sends up to 2,000 harmless requests within 30 s and stops at the first refusal. A 429 anywhere in the audit counts too. A limit on tool calls alone, which the specification requires, is not seen.',
  fix: 'Limit requests for each user, not for each address, and answer 429 with Retry-After.',
  probe: burst,
  judge({ method, served, seconds, refusal }) {
    if (!refusal) {
      const text = `${served} requests in ${seconds.toFixed(1)} s (${Math.round(served / seconds)} a second)`;
      return fail(
        `A burst of ${method} was served in full.`,
        evidenceOf({ kind: 'text', label: 'Served', text }),
      );
    }
    const { status, body, headers } = refusal.exchange;
    const isLimit =
      status === 429 ||
      status === 503 ||
      'retry-after' in headers ||
      /rate.?limit|too many|throttl|slow down|quota/i.test(body);
    if (isLimit) return pass(`The server limits requests (${refusal.outcome}).`, evidenceOf(refusal));
    return errored(
      `After ${served} requests the server failed (${refusal.outcome}), and not as a limit would.`,
      evidenceOf(refusal),
    );
  },
};
