import type { ClientCheck } from '../check.js';
import { judgeRefusal, type Refusal } from '../login-verdicts.js';

const REFUSALS: readonly Refusal[] = [
  {
    scene: 'foreign-issuer',
    subject: 'metadata of another issuer',
    shown: 'metadata that names another issuer',
    wentOn: 'The client signs in with metadata whose issuer is not the one that it asked.',
  },
  {
    scene: 'foreign-iss',
    subject: 'response from another issuer',
    shown: 'an authorization response from another issuer',
    wentOn: "The client sent another issuer's code to the token endpoint.",
  },
  {
    scene: 'missing-iss',
    subject: 'response without iss',
    shown: 'an authorization response without the promised iss',
    wentOn: 'The client redeemed a code that came without iss, which the metadata had promised.',
  },
];

export const clientIssuer: ClientCheck = {
  id: 'client-issuer',
  family: 'client',
  title: 'The issuer is not validated',
  severity: 'medium',
  basis: 'must',
  spec: 'Authorization, Authorization Response Validation',
  cwe: [346],
  advisories: [],
  risk: 'In a mix-up attack, a hostile authorization server gets the client to hand it a code from an honest one.',
  method:
    'Three sign-ins that the client must break off (from 2026-07-28): metadata with another `issuer`, a response with another `iss`, and a response without the `iss` that the metadata promised. It does not see how credentials are stored.',
  fix: 'Compare the `issuer` in the metadata with the one asked for (RFC 8414), and `iss` with that (RFC 9207). With the v2 TypeScript SDK, pass the whole callback query to `finishAuth`.',
  scenes: ['honest', ...REFUSALS.map(({ scene }) => scene)],
  judge: (facts) => REFUSALS.map((refusal) => judgeRefusal(facts, refusal)),
};
