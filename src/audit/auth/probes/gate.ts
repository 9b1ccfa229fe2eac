import { notApplicable, skipped } from '../../../findings/check.js';
import { anonymousAccess, refusalOf } from '../../anonymous-access.js';
import { allowedCalls, type Call } from '../../calls.js';
import type { Endpoint } from '../../endpoint.js';
import type { Observation } from '../../observation.js';
import { Inconclusive } from '../../probe.js';
import type { AuditRun } from '../../run.js';

/** A request that the server refuses without a token. Only there does being served show that a token was accepted. */
export interface Gate {
  endpoint: Endpoint;
  url: URL;
  refusal: Observation;
  /** The handshake itself needs no token. */
  mayConnect: boolean;
  /** Set where anyone may list, and only a tool call needs a token. */
  call?: Call;
}

export async function findGate({ endpoints }: AuditRun): Promise<Gate | undefined> {
  for (const endpoint of endpoints) {
    const facts = await endpoint.gather(anonymousAccess);
    const refusal = refusalOf(facts);
    const call = facts.served ? allowedCalls(endpoint)[0] : undefined;
    if (refusal && endpoint.url)
      return { endpoint, url: endpoint.url, refusal, mayConnect: refusal !== facts.steps[0], call };
  }
  return undefined;
}

export async function requireGate(run: AuditRun): Promise<Gate> {
  const gate = await findGate(run);
  if (gate) return gate;
  if (!run.identities.owner.token) throw new Inconclusive(notApplicable('The server asks for no token.'));
  throw new Inconclusive(
    skipped(
      'The server also answers a caller with no token.',
      'If only its tools need one, allow one of them with --call.',
    ),
  );
}

export const MORE_FAILURES = 'Raise --max-auth-failures, or pick this check with --only.';

/** A token without the scheme that it may have been given with. */
export function bareToken(token = ''): string {
  return token.replace(/^[a-z-]+ +/i, '');
}
