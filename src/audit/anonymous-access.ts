import { findSecrets } from '../analysis/secrets/index.js';
import { allowedCalls } from './calls.js';
import { type Endpoint, WHO } from './endpoint.js';
import { ANONYMOUS } from './identities.js';
import type { Observation } from './observation.js';
import { type Probe, requireHttp } from './probe.js';
import { confirmRefusals, type Visitor, visit } from './visit.js';

export interface AnonymousFacts {
  /** The audit was given a credential, so its user expects the server to want one. */
  hasToken: boolean;
  method: string;
  /** A caller with no token connected, and was served `method`. */
  served: boolean;
  steps: Observation[];
  /** That caller's call of the first allowed tool, where there is one. */
  call?: Observation;
}

/** The parameters of the target's own URL that hold a credential. */
export function secretParameters(url: URL): string[] {
  return [...url.searchParams]
    .filter(([name, value]) => findSecrets(value, name).length > 0)
    .map(([name]) => name);
}

/** A caller with nothing. Without a token the owner's credential may be in the URL, and goes too. */
function stranger({ run }: Endpoint, target: URL): Visitor | undefined {
  const visitor = { identity: ANONYMOUS, who: WHO.anonymous };
  if (run.identities.owner.token) return visitor;
  const url = new URL(target);
  for (const name of secretParameters(target)) url.searchParams.delete(name);
  return url.href === target.href ? undefined : { ...visitor, url };
}

/** What a caller who has nothing at all gets from the server. */
export const anonymousAccess: Probe<AnonymousFacts> = {
  stage: 'request',
  async run(endpoint) {
    const { harmlessMethod: method } = endpoint;
    const visitor = stranger(endpoint, requireHttp(endpoint));
    if (!visitor) {
      const { evidence, ...control } = await endpoint.control(await endpoint.session());
      const label = `${WHO.anonymous} sends ${method}`;
      const steps: Observation[] = [{ ...control, evidence: { ...evidence, label, actor: 'anonymous' } }];
      return { hasToken: false, method, served: true, steps };
    }
    const listing = await visit(endpoint, visitor);
    const facts = { hasToken: true, method, served: listing.served };
    if (!listing.served)
      return { ...facts, steps: [...listing.steps, await confirmRefusals(endpoint, [listing])] };
    const [allowed] = allowedCalls(endpoint);
    return {
      ...facts,
      steps: listing.steps,
      call: allowed && (await visit(endpoint, visitor, allowed)).last,
    };
  },
};

/** The answer that tells a caller with no token to get one. Unset if nothing that was tried needs a token. */
export function refusalOf({ steps, call }: AnonymousFacts): Observation | undefined {
  const status = call?.exchange.status;
  return steps.find(({ served }) => !served) ?? (status === 401 || status === 403 ? call : undefined);
}
