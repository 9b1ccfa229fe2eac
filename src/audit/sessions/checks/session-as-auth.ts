import { fail, pass } from '../../../findings/check.js';
import type { AuditCheck } from '../../probe.js';
import { type IdAloneFacts, idAlone } from '../probes/ownership.js';

export const sessionAsAuth: AuditCheck<IdAloneFacts> = {
  id: 'session-as-auth',
  family: 'sessions',
  title: 'A session id works without a token',
  severity: 'high',
  basis: 'must',
  spec: 'Security Best Practices, Session Hijacking',
  cwe: [306, 287],
  advisories: [],
  risk: 'Session ids end up in logs, traces and URLs, and outlive revoked tokens. If one is enough, whoever reads it is the user.',
  method:
    "Sends POST, GET and DELETE with the owner's session id and no token, and confirms each effect from the owner's side.",
  fix: 'Verify the token on every request and every method, before you look at the session id.',
  probe: idAlone,
  judge({ intrusions, open }) {
    const worked = intrusions.filter(([, { effect }]) => effect);
    const evidence = (worked.length > 0 ? worked : intrusions).flatMap(([, intrusion]) => intrusion.evidence);
    if (worked.length === 0) {
      return (
        open ??
        pass(`The id alone is refused on ${intrusions.map(([method]) => method).join(', ')}.`, { evidence })
      );
    }
    const effects = worked.map(([method, { effect }]) => `a ${method} ${effect}`).join('; ');
    const severity = worked.every(([, intrusion]) => intrusion.severity)
      ? worked[0]?.[1].severity
      : undefined;
    return fail(`With the session id and no token, ${effects}.`, { severity, evidence });
  },
};
