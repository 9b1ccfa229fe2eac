import { BulwarkError } from '../base/errors.js';
import { memoryStore } from '../store/memory.js';
import { openRedis } from '../store/open.js';
import { type Entry, expiryAfter, type Store, type Table } from '../store/store.js';
import { keyOfOwner, type Owner, randomHandle, stateKey } from './handles.js';

export interface StateOptions {
  /** The kind of state, such as `baskets`: letters, digits, `_` and `-`. Each kind has its own quotas. */
  name: string;
  /** A `redis://` or `rediss://` URL. Without it, state lives in this process. */
  redis?: string;
  /** How long state lasts after its last write. Without it, until it is deleted. */
  ttlMs?: number;
  /** Handles for each owner. Default 1,000. */
  perOwner?: number;
  /** Handles in all. Default 100,000. */
  total?: number;
  /** Size of one value as JSON. Default 64 KiB. */
  maxBytes?: number;
  /** The clock, for tests. */
  now?: () => number;
}

/** Only other replicas can make an update start again. */
const MAX_ATTEMPTS = 100;

/**
 * JSON values that only their owner can reach. A foreign, an unknown and an expired handle all give the
 * same answer.
 */
export class State<Value> {
  readonly #store: Store;
  readonly #table: Table;
  readonly #options: StateOptions;
  /** The last update queued for each key. */
  readonly #updates = new Map<string, Promise<unknown>>();

  constructor(store: Store, options: StateOptions) {
    const { name, perOwner = 1000, total = 100_000 } = options;
    this.#store = store;
    this.#table = store.table(`state-${name}`, { perOwner, total });
    this.#options = options;
  }

  /** Stores the value and gives its new handle. At a quota it throws, and nothing is dropped. */
  async create(owner: Owner, value: Value): Promise<string> {
    const { name } = this.#options;
    const handle = randomHandle();
    const { outcome } = await this.#table.add({
      key: stateKey(owner, handle),
      owner: keyOfOwner(owner),
      ...this.#contents(handle, value),
    });
    if (outcome === 'added') return handle;
    throw outcome === 'owner-full'
      ? new BulwarkError('state-quota', `You have reached your limit of ${name}. Delete one first.`)
      : new BulwarkError('state-full', `There is no room for more ${name}. Try again later.`);
  }

  async get(owner: Owner, handle: string): Promise<Value | undefined> {
    const entry = await this.#table.get(stateKey(owner, handle));
    return entry && this.#decode(entry).value;
  }

  /** Replaces the value. It never creates one, so a caller cannot choose a handle. */
  async set(owner: Owner, handle: string, value: Value): Promise<boolean> {
    return this.#table.update(stateKey(owner, handle), this.#contents(handle, value));
  }

  /** Replaces the value with `change(value)`, losing no concurrent write. `change` may run more than once. */
  async update(owner: Owner, handle: string, change: (value: Value) => Value): Promise<Value | undefined> {
    const key = stateKey(owner, handle);
    const apply = (): Promise<Value | undefined> => this.#apply(key, change);
    const result = this.#updates.get(key)?.then(apply, apply) ?? apply();
    this.#updates.set(key, result);
    try {
      return await result;
    } finally {
      if (this.#updates.get(key) === result) this.#updates.delete(key);
    }
  }

  async delete(owner: Owner, handle: string): Promise<boolean> {
    const entry = await this.#table.remove(stateKey(owner, handle), keyOfOwner(owner));
    return entry !== undefined && entry.expiresAt > this.#store.now();
  }

  /** Everything that the owner has, in no particular order. */
  async list(owner: Owner): Promise<{ handle: string; value: Value }[]> {
    return (await this.#table.list(keyOfOwner(owner))).map((entry) => this.#decode(entry));
  }

  /** Closes the connection to Redis. The state stays there. */
  close(): Promise<void> {
    return this.#store.close();
  }

  async #apply(key: string, change: (value: Value) => Value): Promise<Value | undefined> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const entry = await this.#table.get(key);
      if (!entry) return undefined;
      const { handle, value } = this.#decode(entry);
      const changed = change(value);
      if (await this.#table.update(key, this.#contents(handle, changed), entry.data)) return changed;
    }
    throw new BulwarkError('state-conflict', 'Other writers keep changing this state. Try again.');
  }

  #contents(handle: string, value: Value): Pick<Entry, 'data' | 'expiresAt'> {
    const { ttlMs, maxBytes = 64 * 1024 } = this.#options;
    const json: string | undefined = value instanceof Promise ? undefined : JSON.stringify(value);
    // Storing these would erase the value. They come from a `change` that returns nothing, or is async.
    if (json === undefined)
      throw new BulwarkError('state-value', 'State must be JSON, not undefined or a promise.');
    if (Buffer.byteLength(json) > maxBytes)
      throw new BulwarkError('state-too-large', `The value is larger than the limit of ${maxBytes} bytes.`);
    return {
      data: `{"handle":${JSON.stringify(handle)},"value":${json}}`,
      expiresAt: expiryAfter(this.#store.now(), ttlMs),
    };
  }

  #decode(entry: Entry): { handle: string; value: Value } {
    return JSON.parse(entry.data);
  }
}

/**
 * @example
 * const baskets = await createState<string[]>({ name: 'baskets', ttlMs: 3_600_000 });
 * const handle = await baskets.create([claims.iss, claims.sub], []);
 */
export async function createState<Value>(options: StateOptions): Promise<State<Value>> {
  if (!/^[\w-]+$/.test(options.name ?? ''))
    throw new BulwarkError('state-options', 'The name of a state is made of letters, digits, _ and -.');
  for (const option of ['ttlMs', 'perOwner', 'total', 'maxBytes'] as const) {
    const value = options[option];
    if (value !== undefined && !(Number.isSafeInteger(value) && value > 0))
      throw new BulwarkError('state-options', `${option} must be a whole number above 0.`);
  }
  const store = options.redis === undefined ? memoryStore(options) : await openRedis(options.redis, options);
  return new State(store, options);
}
