import type { AuditCheck } from '../../probe.js';
import type { Intrusion } from '../probes/intrusion.js';
import { judgeOwnership, otherGet } from '../probes/ownership.js';

export const sessionOwnerStream: AuditCheck<Intrusion> = {
  id: 'session-owner-stream',
  family: 'sessions',
  title: "Another user can take a session's stream",
  severity: 'high',
  basis: 'should',
  spec: 'Security Best Practices, Session Hijacking',
  cwe: [639, 863],
  advisories: [],
  risk: "The stream carries the session's notifications, sampling and elicitation requests, and on some servers its replies. Whoever holds it reads them in the owner's place.",
  method:
    "The second user asks for the stream, first while the owner is away and then while the owner listens. The owner's side shows whether a reply strayed, the stream was cut, or the owner was locked out.",
  fix: "Check the session's owner on GET as on POST, before anything about an existing stream, and answer 404 to anyone else.",
  probe: otherGet,
  judge: (intrusion) => judgeOwnership('GET', intrusion),
};
