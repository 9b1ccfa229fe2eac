import { LRUCache } from 'lru-cache';
import type { Store } from '../../store/store.js';
import type { Limits } from '../config/limits.js';
import { type Refusal, tryLater } from './refusal.js';

const MINUTE_MS = 60_000;
const SHARE_EVERY_MS = 1000;

interface Window {
  count: number;
  endsAt: number;
}

/**
 * Counts events in windows of a minute. The count is kept here, so a call never waits for it. With a
 * store, replicas add up their counts once a second.
 */
export class RateLimit {
  readonly #windows = new LRUCache<string, Window>({ maxSize: 100_000, sizeCalculation: () => 1 });
  readonly #unshared = new Map<string, number>();
  readonly #perMinute: number;
  readonly #shared: { store: Store; name: string } | undefined;

  constructor(perMinute: number, shared?: { store: Store; name: string }) {
    this.#perMinute = perMinute;
    this.#shared = shared;
  }

  /** Counts one event and returns 0, or returns how long to wait. */
  take(key: string): number {
    const now = Date.now();
    let window = this.#windows.get(key);
    if (!window || window.endsAt <= now) {
      window = { count: 0, endsAt: now + MINUTE_MS };
      this.#windows.set(key, window);
    }
    if (window.count >= this.#perMinute) return window.endsAt - now;
    window.count++;
    if (!this.#shared) return 0;
    if (this.#unshared.size === 0) setTimeout(() => this.#share(), SHARE_EVERY_MS).unref();
    this.#unshared.set(key, (this.#unshared.get(key) ?? 0) + 1);
    return 0;
  }

  #share(): void {
    // In an outage each replica goes on counting alone.
    for (const [key, count] of this.#unshared) this.#add(key, count).catch(() => {});
    this.#unshared.clear();
  }

  async #add(key: string, count: number): Promise<void> {
    const tally = await this.#shared?.store.increment(`${this.#shared.name}-${key}`, MINUTE_MS, count);
    if (!tally) return;
    const since = this.#unshared.get(key) ?? 0;
    this.#windows.set(key, { count: tally.count + since, endsAt: Date.now() + tally.resetMs });
  }
}

/** How much of something each user holds at the moment. */
export class Holdings {
  readonly #held = new Map<string, number>();
  total = 0;

  of(owner: string): number {
    return this.#held.get(owner) ?? 0;
  }

  add(owner: string, amount: number): void {
    const held = this.of(owner) + amount;
    if (held > 0) this.#held.set(owner, held);
    else this.#held.delete(owner);
    this.total += amount;
  }
}

/** `stream` lasts until somebody closes it. `signal` is a notification or a response, which is cheap. */
export type Work = 'call' | 'handshake' | 'stream' | 'signal';

const SIGNALS_PER_CALL = 10;

/** The limits that follow a user. */
export class Usage {
  readonly calls = new Holdings();
  readonly streams = new Holdings();
  readonly #limits: Limits;
  readonly #rates: Record<Work, RateLimit>;

  /** @param shared The store, if other replicas use it too. */
  constructor(limits: Limits, shared?: Store) {
    const rate = (name: string, factor = 1): RateLimit =>
      new RateLimit(limits.callsPerMinute * factor, shared && { store: shared, name });
    const signal = rate('signals', SIGNALS_PER_CALL);
    this.#limits = limits;
    this.#rates = { call: rate('calls'), handshake: rate('handshakes'), stream: signal, signal };
  }

  /** Unless it refuses, `leave` has to follow. */
  enter(owner: string, work: Work): Refusal | undefined {
    const { callsInFlight, streams, streamsPerUser } = this.#limits;
    if (work === 'stream') {
      if (this.streams.of(owner) >= streamsPerUser)
        return tryLater('streams-per-user', `You have ${streamsPerUser} streams open`, 429);
      if (this.streams.total >= streams) return tryLater('streams-full', 'Too many streams are open', 503);
    } else if (this.calls.of(owner) >= callsInFlight * (work === 'signal' ? 2 : 1)) {
      // The calls in flight may be waiting for a cancellation or an answer, so those still get through.
      return tryLater('calls-in-flight', `You have ${callsInFlight} calls in flight`, 429);
    }
    const waitMs = this.#rates[work].take(owner);
    if (waitMs > 0) return tryLater('rate-limited', 'Too many requests', 429, waitMs);
    (work === 'stream' ? this.streams : this.calls).add(owner, 1);
    return undefined;
  }

  leave(owner: string, work: Work): void {
    (work === 'stream' ? this.streams : this.calls).add(owner, -1);
  }
}
