import { fail, pass, skipped } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type ForeignFacts, foreignToken } from '../probes/foreign-token.js';

export const authAudience: AuditCheck<ForeignFacts> = {
  id: 'auth-audience',
  family: 'auth',
  title: 'Tokens for other resources are accepted',
  severity: 'high',
  basis: 'must',
  spec: 'Authorization, Token Handling',
  cwe: [287, 863],
  advisories: [],
  risk: 'Every other service of the same issuer that a user signs in to can use their token here, as them.',
  method:
    "Makes the request that is refused without a token, with a valid token that was issued for another resource. A refusal counts only if the token has the owner's issuer and was not refused for its scopes. It cannot see whether an opaque token is still valid.",
  fix: 'Accept a token only if its `aud` names this server. With the official SDKs, give `requireBearerAuth` an `expectedResource`.',
  probe: foreignToken,
  judge({ served, last, steps, otherIssuer, control }) {
    if (served)
      return fail('The server served a token that was issued for another resource.', evidenceOf(...steps));
    const details = evidenceOf(last, control);
    const enable = "Use one with the owner's issuer and scopes, that differs only in its audience.";
    if (otherIssuer)
      return skipped(
        'The foreign token is from another issuer, which is reason enough to refuse it.',
        enable,
        details,
      );
    if (/insufficient_scope/.test(last.exchange.headers['www-authenticate'] ?? ''))
      return skipped('The foreign token was refused for its scopes.', enable, details);
    return pass(`Another resource's token is refused (${last.outcome}).`, details);
  },
};
