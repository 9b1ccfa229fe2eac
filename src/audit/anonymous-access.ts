import { allowedCalls, callTool } from './calls.js';
import { ANONYMOUS } from './identities.js';
import type { Observation } from './observation.js';
import { type Probe, requireHttp } from './probe.js';

export interface AnonymousFacts {
  /** The audit was given a token, so its user expects the server to want one. */
  hasToken: boolean;
  method: string;
  /** A caller with no token connected, and was served `method`. */
  served: boolean;
  steps: Observation[];
  /** That caller's call of the first allowed tool, where there is one. */
  call?: Observation;
}

/** What a caller who has nothing at all gets from the server. */
export const anonymousAccess: Probe<AnonymousFacts> = {
  stage: 'request',
  async run(endpoint) {
    requireHttp(endpoint);
    const { harmlessMethod: method } = endpoint;
    const label = `A caller with no token sends ${method}`;
    if (!endpoint.run.identities.owner.token) {
      const { evidence, ...control } = await endpoint.control(await endpoint.session());
      return {
        hasToken: false,
        method,
        served: true,
        steps: [{ ...control, evidence: { ...evidence, label, actor: 'anonymous' } }],
      };
    }
    const { session, opening } = await endpoint.tryOpen(ANONYMOUS);
    if (!session)
      return {
        hasToken: true,
        method,
        served: false,
        steps: [opening, await endpoint.control(await endpoint.session())],
      };
    const request = await endpoint.attempt(session, label);
    if (request.exchange.failure) await endpoint.close(await endpoint.open());
    const [allowed] = allowedCalls(endpoint);
    const call =
      allowed && request.served
        ? await callTool(endpoint, session, 'That caller calls an allowed tool', allowed)
        : undefined;
    return { hasToken: true, method, served: request.served, steps: [opening, request], call };
  },
};
