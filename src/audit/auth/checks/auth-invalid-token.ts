import { fail, pass } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type ForgeryFacts, forgedTokens } from '../probes/forged-tokens.js';
import { MORE_FAILURES } from '../probes/gate.js';

export const authInvalidToken: AuditCheck<ForgeryFacts> = {
  id: 'auth-invalid-token',
  family: 'auth',
  title: 'Forged tokens are accepted',
  severity: 'critical',
  basis: 'must',
  spec: 'Authorization, Token Handling',
  cwe: [347, 287],
  advisories: [],
  risk: 'Anyone can write a token for any user, so asking for one protects nothing.',
  method:
    "Makes the request that is refused without a token, with the owner's token unsigned (`alg: none`), with its claims altered under the old signature, and with a made-up one. An opaque token has one character changed instead. It tries as many as the limit on badly authenticated requests leaves.",
  fix: "Verify each token's signature against the issuer's keys, or introspect it. Decoding is not verifying. Answer 401 when that fails or throws.",
  probe: forgedTokens,
  judge({ tried, untried, control }) {
    const accepted = tried.find(({ served }) => served);
    if (accepted)
      return fail(`The server served a caller with ${accepted.kind}.`, evidenceOf(...accepted.steps));
    const refused = tried.map(({ kind, last }) => `${kind} (${last.outcome})`).join(', ');
    const rest = untried.length > 0 ? ` Not tried: ${untried.join(', ')}. ${MORE_FAILURES}` : '';
    return pass(
      `The server refused ${refused}.${rest}`,
      evidenceOf(...tried.map(({ last }) => last), control),
    );
  },
};
