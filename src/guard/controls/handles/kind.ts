import type { Principal } from '../../../auth/principal.js';
import type { MaybePromise } from '../../../base/maybe-promise.js';
import { type Grant, type GrantName, Grants } from '../../../store/grants.js';
import { type OwnerKey, ownerKey } from '../../../store/keys.js';
import type { Store } from '../../../store/store.js';
import type { HandleKind } from '../../config/handles.js';
import type { Policy } from '../../config/schema.js';
import type { Upstream } from '../../pipeline/ports.js';
import { Refusal } from '../../pipeline/refusal.js';
import { ValuePath } from '../value-path.js';

const EVERYONE = [ownerKey('public')];

type Holder = Pick<Principal, 'owner' | 'issuer' | 'claims'>;
type Place = Pick<Upstream, 'name' | 'statePerUser'>;

/** One declared kind of handle, and who holds which. */
export class Kind {
  readonly name: string;
  readonly config: HandleKind;
  /** One answer for a foreign, an unknown and an expired handle. */
  readonly unknown: Refusal;
  readonly grants: Grants;
  readonly #upstream: Place;
  readonly #groups = new WeakMap<Holder, OwnerKey[]>();

  constructor(name: string, config: HandleKind, grants: Grants, upstream: Place) {
    this.name = name;
    this.config = config;
    this.grants = grants;
    this.#upstream = upstream;
    this.unknown = new Refusal(
      'handle-unknown',
      `Unknown ${name}: it does not exist, has expired or is not yours.`,
    );
  }

  find(value: string, holder: Holder): MaybePromise<Grant | undefined> {
    return this.grants.find(this.#nameOf(value), holder.owner, this.#groupsOf(holder));
  }

  /** False if the value is another owner's. */
  claim(value: string, holder: Holder): Promise<boolean> {
    const { expireSeconds, sharedWith } = this.config;
    return this.grants.claim(this.#nameOf(value), holder.owner, {
      ttlMs: expireSeconds && expireSeconds * 1000,
      sharedWith: sharedWith && this.#groupsOf(holder),
    });
  }

  release(value: string, { owner }: Holder): Promise<boolean> {
    return this.grants.release(this.#nameOf(value), owner);
  }

  #nameOf(value: string): GrantName {
    const { namedByUser, sharedWith } = this.config;
    const severalOwners = namedByUser || (this.#upstream.statePerUser && !sharedWith);
    return { upstream: this.#upstream.name, kind: this.name, value, severalOwners };
  }

  #groupsOf(holder: Holder): OwnerKey[] {
    const { sharedWith } = this.config;
    if (typeof sharedWith !== 'object') return sharedWith ? EVERYONE : [];
    let groups = this.#groups.get(holder);
    if (!groups) {
      const { claim } = sharedWith;
      // A claim's own name may hold dots, as a URL does.
      const values = Object.hasOwn(holder.claims, claim)
        ? [holder.claims[claim]].flat()
        : (new ValuePath(claim).findEach(holder.claims) ?? []).map(({ value }) => value);
      groups = values
        .filter((value) => (typeof value === 'string' && value !== '') || Number.isSafeInteger(value))
        .map((value) => ownerKey('group', holder.issuer, claim, String(value)));
      this.#groups.set(holder, groups);
    }
    return groups;
  }
}

/** The kinds that a policy declares. They share one quota. */
export function declaredKinds({ handles, limits }: Policy, store: Store, upstream: Place): Kind[] {
  const grants = new Grants(store, { table: 'handles', perOwner: limits.grantsPerUser });
  return Object.entries(handles).map(([name, config]) => new Kind(name, config, grants, upstream));
}
