import { formatChallenge, parseChallenge } from '../../auth/challenge.js';
import type { Principal } from '../../auth/principal.js';
import { type AuthRefusal, isRefusal, type ResourceServer } from '../../auth/resource-server.js';
import { andThen, type MaybePromise } from '../../base/maybe-promise.js';
import { classifyHost } from '../../net/address.js';
import { LOCAL_USER } from '../pipeline/caller.js';
import { Refusal, tryLater } from '../pipeline/refusal.js';
import { RateLimit } from '../pipeline/usage.js';
import { networkOf } from './client-address.js';

const NOT_LOCAL = new Refusal('not-loopback', 'Without auth, the guard serves loopback only', {
  status: 403,
});

export function authRefusal({ error, reason, status, headers, detail }: AuthRefusal): Refusal {
  return new Refusal(error.replaceAll('_', '-'), reason, { status, headers, detail });
}

/** Says who is calling. */
export class Gate {
  readonly #auth: ResourceServer | undefined;
  readonly #failures: RateLimit;

  constructor(auth: ResourceServer | undefined, failedPerMinute: number) {
    this.#auth = auth;
    this.#failures = new RateLimit(failedPerMinute);
  }

  admit(authorization: string | undefined, address: string | undefined): MaybePromise<Principal | Refusal> {
    if (!this.#auth)
      return address === undefined || address === '127.0.0.1' || classifyHost(address) === 'loopback'
        ? LOCAL_USER
        : NOT_LOCAL;
    return andThen(this.#auth.authenticate(authorization), (result) => {
      if (!isRefusal(result)) return result;
      // Every login starts with a request that has no token, so only a bad token counts.
      const waitMs = result.error === 'invalid_token' ? this.#failures.take(networkOf(address)) : 0;
      return waitMs > 0
        ? tryLater('auth-throttled', 'Too many bad tokens from this address', 429, waitMs)
        : authRefusal(result);
    });
  }

  /** An upstream's challenge keeps its error and scopes, but has to send the client to the guard's metadata. */
  readonly ownChallenge = (challenge: string): string => {
    const theirs = parseChallenge(challenge);
    const ours = parseChallenge(this.#auth?.insufficientScope([]).headers['www-authenticate'] ?? '');
    if (!theirs || !ours) return challenge;
    return formatChallenge({
      ...Object.fromEntries(theirs),
      resource_metadata: ours.get('resource_metadata'),
    });
  };
}
