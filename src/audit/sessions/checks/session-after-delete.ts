import { fail, pass } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type EndedFacts, endedSession } from '../probes/ended-session.js';

export const sessionAfterDelete: AuditCheck<EndedFacts> = {
  id: 'session-after-delete',
  family: 'sessions',
  title: 'An ended session still works',
  severity: 'medium',
  basis: 'must',
  spec: 'Transports, Session Management',
  cwe: [613],
  advisories: [],
  risk: 'A user who signs out believes that the session is gone, while a leaked id goes on working and its state stays in memory.',
  method:
    "Ends the owner's session and uses it again. On HTTP+SSE, closing the stream is what ends a session. The failure is low there, and on a server that ignores its ids.",
  fix: 'Remove the session from the table when it ends, and answer 404 to its id from then on.',
  probe: endedSession,
  judge({ deletion, after, stillServed, ignoresIds }) {
    const details = evidenceOf(deletion, after);
    if (!stillServed) {
      const advice =
        deletion && after.exchange.status !== 404
          ? ' Clients expect 404, and start a new session only then.'
          : '';
      return pass(`An ended session is refused (${after.outcome}).${advice}`, details);
    }
    if (!deletion)
      return fail('The server still accepts messages for a session whose stream has closed.', {
        ...details,
        severity: 'low',
      });
    return fail('The server confirmed the DELETE, and then served the session again.', {
      ...details,
      severity: ignoresIds ? 'low' : undefined,
    });
  },
};
