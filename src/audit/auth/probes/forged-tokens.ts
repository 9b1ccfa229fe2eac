import { randomBytes } from 'node:crypto';
import { type Identity, identityOf } from '../../identities.js';
import type { Observation } from '../../observation.js';
import type { Probe } from '../../probe.js';
import { confirmRefusals, type Visit, visit } from '../../visit.js';
import { bareToken, requireGate } from './gate.js';

export interface ForgeryFacts {
  /** In order. Trying stops at the first that is served. */
  tried: (Visit & { kind: string })[];
  /** Kinds for which no badly authenticated request was left. */
  untried: string[];
  control?: Observation;
}

const encode = (value: unknown): string => Buffer.from(JSON.stringify(value)).toString('base64url');

/** By kind, the most telling first. Each names the owner or nobody, so none can reach a stranger's data. */
function forgeriesOf({ token = '', claims }: Identity): [string, string][] {
  const bare = bareToken(token);
  const [header, payload, signature] = bare.split('.');
  const kinds: [string, string][] = [];
  if (claims) {
    kinds.push(['an unsigned token', `${encode({ alg: 'none', typ: 'JWT' })}.${payload}.`]);
    kinds.push([
      'a token with altered claims',
      `${header}.${encode({ ...claims, bulwark_probe: true })}.${signature}`,
    ]);
  } else if (/^[\w.~+/-]{8,}=*$/.test(bare)) {
    // Near the end, where keys keep their secret part. In a list of cookies, one might change what is never read.
    kinds.push([
      'a token with one character changed',
      bare.replace(/[^=](?=[^=]{2}=*$)/, (char) => (char === '0' ? '1' : '0')),
    ]);
  }
  kinds.push(['a made-up token', randomBytes(24).toString('base64url')]);
  const scheme = token.slice(0, token.length - bare.length);
  return kinds.map(([kind, forged]) => [kind, scheme + forged]);
}

export const forgedTokens: Probe<ForgeryFacts> = {
  stage: 'auth',
  once: true,
  async run({ run }) {
    const { endpoint, call } = await requireGate(run);
    const facts: ForgeryFacts = { tried: [], untried: [] };
    for (const [kind, token] of forgeriesOf(run.identity('owner'))) {
      if (facts.tried.length > 0 && run.authFailuresLeft <= 0) {
        facts.untried.push(kind);
        continue;
      }
      const identity = identityOf('invalid', token, run.options);
      const result = await visit(endpoint, { identity, who: `A caller with ${kind}` }, call);
      facts.tried.push({ ...result, kind });
      if (result.served) return facts;
    }
    return { ...facts, control: await confirmRefusals(endpoint, facts.tried) };
  },
};
