import type { OwnerKey } from './keys.js';
import {
  type Addition,
  type Entry,
  type EntryChange,
  EVICTION_OWNERS,
  type Limits,
  NEVER,
  type Removal,
  SWEEP_BATCH,
  type Table,
} from './store.js';

/** What the memory and embedded stores provide: a map, and a set of marks that can be read in order. */
export interface OrderedMap {
  get(key: string): unknown;
  set(key: string, value: unknown): void;
  delete(key: string): void;
  /** A mark is added only when absent, and removed only when present. */
  mark(mark: string): void;
  unmark(mark: string): void;
  /** In ascending order. Nothing may change until the caller has stopped reading. */
  marks(prefix: string): Iterable<string>;
  /** Runs `work` with no other writer, and resolves once its changes are committed. */
  transact<T>(work: () => T): Promise<T>;
}

const DIGITS = String(NEVER).length;

/** An index holds its members in marks, as `index + score + member`, so that they sort by score. */
function markOf(index: string, score: number, member: string): string {
  return index + String(score).padStart(DIGITS, '0') + member;
}

/** The rules of a `Table`, for stores in this process. redis-script.ts states the same rules in Lua. */
export class OrderedTable implements Table {
  readonly #map: OrderedMap;
  readonly #name: string;
  readonly #limits: Limits;
  readonly #now: () => number;

  constructor(map: OrderedMap, name: string, limits: Limits, now: () => number) {
    this.#map = map;
    this.#name = name;
    this.#limits = limits;
    this.#now = now;
  }

  get(key: string): Entry | undefined {
    const entry = this.#read(key);
    return entry && entry.expiresAt > this.#now() ? entry : undefined;
  }

  add(entry: Entry): Promise<Addition> {
    return this.#map.transact(() => {
      const removed: Removal[] = [];
      return { outcome: this.#add(entry, removed), removed };
    });
  }

  update(key: string, change: EntryChange, ifData?: string): Promise<boolean> {
    return this.#map.transact(() => {
      const entry = this.get(key);
      if (!entry || (ifData !== undefined && entry.data !== ifData)) return false;
      this.#unindex(entry);
      this.#write({ ...entry, ...change });
      return true;
    });
  }

  remove(key: string, owner: OwnerKey): Promise<Entry | undefined> {
    return this.#map.transact(() => {
      const entry = this.#read(key);
      return entry?.owner === owner ? this.#drop(entry) : undefined;
    });
  }

  list(owner: OwnerKey): Entry[] {
    return [...this.#members(this.#byExpiry(owner))].flatMap((key) => this.get(key) ?? []);
  }

  count(owner?: OwnerKey): number {
    return (this.#map.get(`${this.#name}/n/${owner ?? ''}`) as number | undefined) ?? 0;
  }

  async sweep(owner?: OwnerKey): Promise<Entry[]> {
    if (this.#expired(owner, 1).length === 0) return [];
    return this.#map.transact(() => this.#expired(owner, SWEEP_BATCH).map((entry) => this.#drop(entry)));
  }

  #add(entry: Entry, removed: Removal[]): Addition['outcome'] {
    const limits = this.#limits;
    const take = (victim: Entry | undefined, reason: Removal['reason']): boolean => {
      if (victim) removed.push({ entry: this.#drop(victim), reason });
      return victim !== undefined;
    };
    const held = this.get(entry.key);
    if (held) {
      if (held.owner !== entry.owner) return 'taken';
      this.#unindex(held);
      this.#write(entry);
      return 'held';
    }
    take(this.#read(entry.key), 'expired');
    const namesake = entry.alias && this.#map.get(`${this.#name}/a/${entry.alias}`);
    if (typeof namesake === 'string') take(this.#read(namesake), 'displaced');
    // Each addition clears more than it adds, so a table that nobody sweeps still stops growing.
    for (const expired of this.#expired(undefined, 2)) take(expired, 'expired');

    while (limits.perOwner !== undefined && this.count(entry.owner) >= limits.perOwner) {
      if (take(this.#expired(entry.owner, 1)[0], 'expired')) continue;
      if (!limits.evict || !take(this.#oldestIdle(entry.owner), 'evicted')) return 'owner-full';
    }
    while (limits.total !== undefined && this.count() >= limits.total) {
      if (take(this.#expired(undefined, 1)[0], 'expired')) continue;
      if (!limits.evict || !take(this.#heaviestIdle(entry.owner), 'evicted')) return 'total-full';
    }
    this.#write(entry);
    this.#recount(entry.owner, 1);
    return 'added';
  }

  #expired(owner: OwnerKey | undefined, limit: number): Entry[] {
    const found: Entry[] = [];
    for (const key of this.#members(this.#byExpiry(owner), this.#now())) {
      if (found.push(this.#read(key) as Entry) === limit) break;
    }
    return found;
  }

  #oldestIdle(owner: OwnerKey): Entry | undefined {
    for (const key of this.#members(this.#byExpiry(owner))) {
      const entry = this.#read(key) as Entry;
      if ((entry.busyUntil ?? 0) <= this.#now()) return entry;
    }
    return undefined;
  }

  /** Never leaves an owner with fewer than the newcomer, so a flood cannot take anyone's last entry. */
  #heaviestIdle(newcomer: OwnerKey): Entry | undefined {
    let searched = 0;
    for (const owner of this.#members(`${this.#name}/w/`) as Iterable<OwnerKey>) {
      if (searched++ === EVICTION_OWNERS || this.count(owner) <= this.count(newcomer) + 1) break;
      const entry = this.#oldestIdle(owner);
      if (entry) return entry;
    }
    return this.#oldestIdle(newcomer);
  }

  *#members(index: string, maxScore: number = NEVER): Iterable<string> {
    for (const mark of this.#map.marks(index)) {
      if (Number(mark.slice(index.length, index.length + DIGITS)) > maxScore) return;
      yield mark.slice(index.length + DIGITS);
    }
  }

  #byExpiry(owner?: OwnerKey): string {
    return `${this.#name}/x/${owner ?? ''}/`;
  }

  #read(key: string): Entry | undefined {
    return this.#map.get(`${this.#name}/e/${key}`) as Entry | undefined;
  }

  #marksOf({ key, owner, expiresAt }: Entry): string[] {
    const indexes = expiresAt < NEVER ? [this.#byExpiry(owner), this.#byExpiry()] : [this.#byExpiry(owner)];
    return indexes.map((index) => markOf(index, expiresAt, key));
  }

  #write(entry: Entry): void {
    this.#map.set(`${this.#name}/e/${entry.key}`, entry);
    if (entry.alias) this.#map.set(`${this.#name}/a/${entry.alias}`, entry.key);
    for (const mark of this.#marksOf(entry)) this.#map.mark(mark);
  }

  #unindex(entry: Entry): void {
    if (entry.alias) this.#map.delete(`${this.#name}/a/${entry.alias}`);
    for (const mark of this.#marksOf(entry)) this.#map.unmark(mark);
  }

  #drop(entry: Entry): Entry {
    this.#unindex(entry);
    this.#map.delete(`${this.#name}/e/${entry.key}`);
    this.#recount(entry.owner, -1);
    return entry;
  }

  #recount(owner: OwnerKey, by: 1 | -1): void {
    const before = this.count(owner);
    const after = before + by;
    this.#map.set(`${this.#name}/n/`, this.count() + by);
    if (after > 0) this.#map.set(`${this.#name}/n/${owner}`, after);
    else this.#map.delete(`${this.#name}/n/${owner}`);
    // Ranking owners costs two more pages in each commit, and only eviction at the total reads it.
    if (!this.#limits.evict || this.#limits.total === undefined) return;
    if (before > 0) this.#map.unmark(markOf(`${this.#name}/w/`, NEVER - before, owner));
    if (after > 0) this.#map.mark(markOf(`${this.#name}/w/`, NEVER - after, owner));
  }
}
