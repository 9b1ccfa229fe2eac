import type { AuditCheck } from '../../probe.js';
import type { Intrusion } from '../probes/intrusion.js';
import { judgeOwnership, otherDelete } from '../probes/ownership.js';

export const sessionOwnerDelete: AuditCheck<Intrusion> = {
  id: 'session-owner-delete',
  family: 'sessions',
  title: 'Another user can end a session',
  severity: 'medium',
  basis: 'should',
  spec: 'Security Best Practices, Session Hijacking',
  cwe: [639, 863],
  advisories: [],
  risk: "Any user who learns or guesses a session id can end the owner's work, and lose its state.",
  method:
    "The second user sends DELETE with the owner's session id. The verdict rests on whether the owner is still served afterwards, whatever the status said.",
  fix: "Check the session's owner on DELETE as on POST, and answer 404 to anyone else.",
  probe: otherDelete,
  judge: (intrusion) => judgeOwnership('DELETE', intrusion),
};
