import { fail, pass, skipped } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type CrosstalkFacts, crosstalk, isUnanswered } from '../probes/crosstalk.js';

export const sessionCrosstalk: AuditCheck<CrosstalkFacts> = {
  id: 'session-crosstalk',
  family: 'sessions',
  title: "One client's replies go to another",
  severity: 'high',
  basis: 'hardening',
  cwe: [362, 488],
  advisories: ['CVE-2026-25536'],
  risk: "Clients that share one server or transport object share its routing of replies. One user's results then reach another, or nobody.",
  method:
    'Opens a second session, sends a request in the first, and looks where the reply goes. It then sends two different requests at once under one JSON-RPC id, also on servers without sessions. A race that needs a slow tool is not seen.',
  fix: 'Make a new server object and a new transport for each session, or for each request where there are no sessions.',
  probe: crosstalk,
  judge({ older, strayed, newer, crossed }) {
    if (crossed)
      return fail(
        "Two clients sent the same JSON-RPC id at once, and one got the other's reply.",
        evidenceOf(...crossed),
      );
    const details = evidenceOf(older, strayed, newer);
    if (strayed) return fail("The first session's reply was delivered to the second.", details);
    if (older?.served)
      return pass('Two sessions each get their own replies, also with equal request ids.', details);
    if (older && isUnanswered(older))
      return fail(
        "Once a second session is open, the first one's requests are accepted and never answered.",
        details,
      );
    return skipped(
      `Opening a second session ended the first (${older?.outcome}).`,
      'Let the server keep two sessions at once.',
      details,
    );
  },
};
