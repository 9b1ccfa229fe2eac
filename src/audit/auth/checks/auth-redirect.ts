import { fail, pass, skipped } from '../../../findings/check.js';
import type { AuditCheck } from '../../probe.js';
import { type AuthorizationFacts, authorization } from '../probes/authorization.js';

export const authRedirect: AuditCheck<AuthorizationFacts> = {
  id: 'auth-redirect',
  family: 'auth',
  title: 'Redirect URIs are not matched exactly',
  severity: 'high',
  basis: 'must',
  spec: 'Authorization, Open Redirection',
  cwe: [601],
  advisories: [],
  risk: "A link that names a trusted client sends the user's authorization code to the link's author.",
  method:
    'As a registered client, asks for codes with five redirect URIs that are not the registered one: three on another host, a longer path and an added query. A URI is accepted if the server redirects to it, or goes on as usual while it refuses others. No redirect is followed there. Staying on the registered host is of medium severity.',
  fix: 'Compare the whole redirect URI with the registered one as a string. Only the port of a loopback URI may differ.',
  probe: authorization,
  judge({ trial }) {
    if ('outcome' in trial) return trial;
    const { redirects, control } = trial;
    const checksEarly = redirects.some(({ result }) => result === 'refused');
    const accepted = redirects.find(
      ({ result }) => result === 'redirected' || (checksEarly && result === 'proceeded'),
    );
    if (accepted) {
      const { uri, result, leavesHost, evidence } = accepted;
      const did = result === 'redirected' ? 'redirected to' : 'went on to sign-in for';
      return fail(`The authorization server ${did} ${uri}, which is not registered.`, {
        evidence,
        severity: leavesHost ? 'high' : 'medium',
      });
    }
    const evidence = [...(redirects[0]?.evidence ?? []), ...control.evidence];
    return checksEarly
      ? pass(`All ${redirects.length} altered redirect URIs are refused.`, { evidence })
      : skipped(
          'The authorization server shows only after sign-in whether it accepts a redirect URI.',
          'Open the first request of the evidence by hand, and sign in.',
          { evidence },
        );
  },
};
