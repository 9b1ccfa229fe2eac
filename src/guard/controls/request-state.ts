import canonicalize from 'canonicalize';
import { andThen } from '../../base/maybe-promise.js';
import { ERROR_CODE } from '../../protocol/jsonrpc.js';
import { type GrantName, Grants } from '../../store/grants.js';
import type { Store } from '../../store/store.js';
import { type Call, type Control, resultIn } from '../pipeline/control.js';
import { Refusal } from '../pipeline/refusal.js';

/** Long enough for a person to answer a question. */
export const ROUND_TRIP_MS = 3_600_000;

export const UNKNOWN_STATE = new Refusal('request-state-unknown', 'Invalid or expired requestState', {
  code: ERROR_CODE.invalidParams,
});

/** Grants that last for one round trip. At the quota, a user loses their own oldest. */
export function roundTripGrants(store: Store): Grants {
  return new Grants(store, { table: 'round-trips', perOwner: 10_000, evict: true });
}

/** A value that holds only for a retry of the same request (Multi Round-Trip Requests, Server Requirements). */
export function boundTo({ method, params }: Call, upstream: string, kind: string, state: string): GrantName {
  const request = method.startsWith('tasks/')
    ? [params.taskId]
    : [method, params.name, params.uri, params.arguments ?? {}];
  return { upstream, kind, value: canonicalize([state, ...request]) ?? '', severalOwners: true };
}

/** Lets a `requestState` come back only unchanged, from the user who got it, on the same request. */
export function requestStates(store: Store, upstream: string): Control {
  const grants = roundTripGrants(store);
  return {
    fromClient(call, { principal }) {
      const state = call.params.requestState;
      if (state === undefined || state === null) return undefined;
      if (typeof state !== 'string') return UNKNOWN_STATE;
      const grant = grants.find(boundTo(call, upstream, 'request-state', state), principal.owner);
      return andThen(grant, (held) => (held ? undefined : UNKNOWN_STATE));
    },
    fromServer(envelope, { call, principal }) {
      const state = resultIn(envelope)?.requestState;
      if (!call || typeof state !== 'string') return undefined;
      const name = boundTo(call, upstream, 'request-state', state);
      return grants.claim(name, principal.owner, { ttlMs: ROUND_TRIP_MS }).then(() => undefined);
    },
  };
}
