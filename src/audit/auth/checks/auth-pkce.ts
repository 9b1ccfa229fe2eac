import { stringsAt } from '../../../auth/login/locate.js';
import { fail, pass, skipped, type Verdict } from '../../../findings/check.js';
import type { AuditCheck } from '../../probe.js';
import { type AuthorizationFacts, authorization, type Trial } from '../probes/authorization.js';

function judgeTrial({ client, pkce: { finding, how, redeemed, evidence } }: Trial): Verdict {
  // A stolen code is of no use without the secret of a confidential client.
  const confidential = client.secret !== undefined;
  switch (finding) {
    case 'token':
      return fail(`The authorization server issued a token ${how}.`, {
        evidence,
        severity: confidential ? 'low' : 'high',
      });
    case 'sign-in':
      return fail('The authorization server lets a request with no code challenge go on to sign-in.', {
        evidence,
        severity: confidential ? 'low' : 'medium',
      });
    case 'late':
      return skipped(
        'The authorization server shows only after sign-in whether it needs a challenge.',
        'Send a request with no code_challenge by hand, and sign in.',
        { evidence },
      );
    case 'enforced':
      return pass(
        redeemed
          ? 'A token is issued only for the right code verifier.'
          : 'A request with no code challenge is refused. Verifiers were not tried.',
        { evidence },
      );
  }
}

export const authPkce: AuditCheck<AuthorizationFacts> = {
  id: 'auth-pkce',
  family: 'auth',
  title: 'The authorization server does not require PKCE',
  severity: 'medium',
  basis: 'must',
  spec: 'Authorization, Authorization Code Protection',
  cwe: [287],
  advisories: [],
  risk: "Whoever sees an authorization code, such as another program on the user's machine, can trade it for the user's token.",
  method:
    'Reads whether S256 is advertised. Given a client, it also compares a request with no challenge to a proper one and to a malformed one. Where a code is issued without sign-in, it tries to redeem codes with a wrong verifier and with none.',
  fix: 'List S256 in `code_challenge_methods_supported`, refuse requests with no challenge, and check the verifier at the token endpoint.',
  probe: authorization,
  judge({ authority: { metadata, evidence }, trial }) {
    const advertised = stringsAt(metadata, 'code_challenge_methods_supported').includes('S256');
    const tested = 'outcome' in trial ? trial : judgeTrial(trial);
    if (tested.outcome === 'fail' || (advertised && tested.outcome === 'pass')) return tested;
    if (!advertised) return fail('The authorization server does not advertise PKCE with S256.', { evidence });
    return [
      pass('The authorization server advertises PKCE with S256.', { evidence }),
      { ...tested, subject: 'enforcement of PKCE' },
    ];
  },
};
