/** The kinds of handle, with what each adds to the guard's configuration. */
export const KINDS = {
  basket: {},
  team: { sharedWith: { claim: 'org' } },
  open: { sharedWith: 'public' },
  named: { namedByUser: true },
};

const key = (...parts) => JSON.stringify(parts);

/** Who may do what, as docs/guarding.md says it. It shares no code with the guard. */
export class Model {
  #owners = new Map();
  #states = new Set();
  #statePerUser;
  /** Tasks whose result will grant a basket. */
  #creating = new Set();

  constructor(statePerUser) {
    this.#statePerUser = statePerUser;
  }

  owns(user, kind, value) {
    return this.#owners.get(this.#name(user, kind, value)) === user;
  }

  mayUse(user, kind, value) {
    const owner = this.#owners.get(this.#name(user, kind, value));
    if (!owner) return false;
    const colleagues = owner.issuer === user.issuer && owner.orgs.some((org) => user.orgs.includes(org));
    return owner === user || kind === 'open' || (kind === 'team' && colleagues);
  }

  /** A server has named a value as new. True if the user may see that result. */
  mint(user, kind, value, echoed = false) {
    const name = this.#name(user, kind, value);
    if (!this.#owners.has(name) && (!echoed || kind === 'named')) this.#owners.set(name, user);
    return this.mayUse(user, kind, value);
  }

  release(user, kind, value) {
    this.#owners.delete(this.#name(user, kind, value));
  }

  startTask(user, id) {
    if (this.mint(user, 'task', id)) this.#creating.add(key(user.index, id));
    return this.owns(user, 'task', id);
  }

  /** Only the first result that is delivered grants. True if the user may see this one. */
  finishTask(user, id, basket) {
    if (!this.#creating.has(key(user.index, id))) return true;
    return this.mint(user, 'basket', basket) && this.#creating.delete(key(user.index, id));
  }

  giveState(user, request, state) {
    this.#states.add(key(user.index, request, state));
  }

  holdsState(user, request, state) {
    return this.#states.has(key(user.index, request, state));
  }

  #name(user, kind, value) {
    const apart = kind === 'named' || (this.#statePerUser && !KINDS[kind]?.sharedWith);
    return key(kind, String(value), apart && user.index);
  }
}
