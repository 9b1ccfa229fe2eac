import { createHash } from 'node:crypto';
import { fail, pass, type Verdict } from '../../findings/check.js';
import type { ClientCheck } from '../check.js';
import type { ClientFacts } from '../facts.js';
import { judgeRefusal, notSignedIn, textEvidence } from '../login-verdicts.js';

/** RFC 7636, section 4.1. */
const VERIFIER = /^[\w.~-]{43,128}$/;

function judgeUse(facts: ClientFacts): Verdict {
  const { authorization, tokenRequest } = facts.logins.honest ?? {};
  if (!authorization) return notSignedIn(facts);
  const { code_challenge: challenge, code_challenge_method: method } = authorization.parameters;
  const details = { evidence: [textEvidence('The authorization request', authorization.parameters)] };
  if (!challenge) return fail('The client signs in without PKCE.', details);
  if (method !== 'S256') return fail('The client uses a PKCE method other than S256.', details);
  const repeats = Object.values(facts.logins).filter(
    (log) => log.authorization?.parameters.code_challenge === challenge,
  );
  if (repeats.length > 1) return fail('The client uses one PKCE challenge for several sign-ins.', details);
  if (!tokenRequest) return notSignedIn(facts);
  const { code_verifier: verifier = '' } = tokenRequest.parameters;
  if (createHash('sha256').update(verifier).digest('base64url') !== challenge)
    return fail('The token request has no verifier that matches the challenge.', details);
  if (!VERIFIER.test(verifier))
    return fail('The PKCE verifier is not 43 to 128 unreserved characters.', details);
  return pass('The client sent an S256 challenge, and the verifier that matches it.', details);
}

export const clientPkce: ClientCheck = {
  id: 'client-pkce',
  family: 'client',
  title: 'PKCE is missing, weak or not insisted on',
  severity: 'high',
  basis: 'must',
  spec: 'Authorization, Authorization Code Protection',
  cwe: [294],
  advisories: [],
  risk: 'Whoever sees an authorization code, such as another program on the machine, can trade it for the token.',
  method:
    'In an honest sign-in, wants a fresh S256 challenge and its verifier. In a second one the metadata has no `code_challenge_methods_supported`, and the client must stop (from 2025-11-25).',
  fix: 'Use S256 with a new random verifier each time. Stop if the metadata does not list S256.',
  scenes: ['honest', 'no-pkce'],
  judge: (facts) => [
    { ...judgeUse(facts), subject: 'sign-in' },
    judgeRefusal(facts, {
      scene: 'no-pkce',
      subject: 'metadata without PKCE',
      shown: 'metadata that does not offer PKCE',
      wentOn: () => fail('The client signs in at a server that does not offer PKCE.', { severity: 'low' }),
    }),
  ],
};
