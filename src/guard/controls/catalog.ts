import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { dropStale } from '../../base/drop-stale.js';
import { isObject, type JsonObject } from '../../base/json.js';
import type { MaybePromise } from '../../base/maybe-promise.js';
import { groupedByName } from '../../pins/pin.js';
import { ERROR_CODE } from '../../protocol/jsonrpc.js';
import type { Definition } from '../../protocol/listing.js';
import { askPages } from '../pipeline/ask-pages.js';
import type { Exchange } from '../pipeline/control.js';
import { Refusal, upstreamFailed } from '../pipeline/refusal.js';

/** A name that is not listed, or arguments that do not fit, make the guard look again at most this often. */
const RECHECK_MS = 1000;

/** One page of `tools/list`. Equal pages are one object, so what is worked out for one serves every user. */
export interface Page {
  /** In the order listed. What is no definition leaves a gap. */
  tools: (Definition | undefined)[];
  byName: Map<string, Definition[]>;
}

/** The tools of one session or, without sessions, of one user. */
export interface Listing {
  pages: Page[];
  at: number;
  /** The upstream has no `tools/list`, so there is nothing to check a call against. */
  unsupported?: boolean;
}

function pageOf(listed: unknown[]): Page {
  const tools = listed.map((tool) =>
    isObject(tool) && typeof tool.name === 'string' ? (tool as Definition) : undefined,
  );
  return { tools, byName: groupedByName(tools.filter((tool) => tool !== undefined)) };
}

/** What the upstream offers to whom. It learns from the listings that pass, and asks when it has to. */
export class Catalog {
  readonly #maxAgeMs: number;
  readonly #pages = new LRUCache<string, Page>({ max: 1000, maxSize: 32 * 1024 * 1024 });
  /** A listing that came again word for word is the same array (see `parseReply`). */
  readonly #byIdentity = new WeakMap<unknown[], Page>();
  readonly #listings = new LRUCache<string, Listing>({ max: 20_000 });
  readonly #loading = new Map<string, Promise<Listing | Refusal>>();
  /** Clients' requests for a listing that have not ended, and that no change has overtaken. */
  readonly #awaited = new Map<string, Set<Exchange>>();

  constructor(maxAgeMs: number) {
    this.#maxAgeMs = maxAgeMs;
  }

  /** @param doubted Whether the listing at hand has just refused a call, and so may be out of date. */
  of(exchange: Exchange, doubted = false): MaybePromise<Listing | Refusal> {
    const { scope } = exchange;
    const known = this.#listings.get(scope);
    if (known && Date.now() - known.at < (doubted ? RECHECK_MS : this.#maxAgeMs)) return known;
    return this.#loading.get(scope) ?? this.#startLoading(exchange);
  }

  /** Takes note of a client's request for a page. */
  expect(exchange: Exchange): void {
    const { scope } = exchange;
    const awaited = this.#awaited.get(scope) ?? new Set();
    this.#awaited.set(scope, awaited.add(exchange));
    exchange.onEnd(() => {
      awaited.delete(exchange);
      if (this.#awaited.get(scope)?.size === 0) this.#awaited.delete(scope);
    });
  }

  /** Takes note of a page on its way to a client. */
  learn(exchange: Exchange, result: JsonObject): Page {
    const { scope, call } = exchange;
    const page = this.#intern(Array.isArray(result.tools) ? result.tools : []);
    const whole = call?.params.cursor === undefined && typeof result.nextCursor !== 'string';
    if (whole && this.#awaited.get(scope)?.has(exchange))
      this.#keep(scope, { pages: [page], at: Date.now() });
    else if (!this.#listings.peek(scope)?.pages.includes(page)) this.#listings.delete(scope);
    return page;
  }

  /** The tools have changed, so a listing that is on its way may be out of date too. */
  forget(scope: string): void {
    this.#listings.delete(scope);
    this.#loading.delete(scope);
    this.#awaited.delete(scope);
  }

  #startLoading(exchange: Exchange): Promise<Listing | Refusal> {
    const { scope } = exchange;
    const isWanted = (): boolean => this.#loading.get(scope) === loading;
    const loading: Promise<Listing | Refusal> = this.#load(exchange)
      .then((listing) => {
        if (isWanted() && !(listing instanceof Refusal)) this.#keep(scope, listing);
        return listing;
      })
      .finally(() => isWanted() && this.#loading.delete(scope));
    this.#loading.set(scope, loading);
    return loading;
  }

  /** Nothing tells the catalog that a session has ended. */
  #keep(scope: string, listing: Listing): void {
    dropStale(this.#listings, ({ at }) => listing.at - at > Math.max(this.#maxAgeMs, RECHECK_MS));
    this.#listings.set(scope, listing);
  }

  #intern(listed: unknown[]): Page {
    let page = this.#byIdentity.get(listed);
    if (page) return page;
    const text = JSON.stringify(listed);
    const key = hash('sha256', text, 'base64');
    page = this.#pages.get(key) ?? pageOf(listed);
    this.#pages.set(key, page, { size: text.length });
    this.#byIdentity.set(listed, page);
    return page;
  }

  async #load(exchange: Exchange): Promise<Listing | Refusal> {
    // Of a list that is cut short, the tools that were read can be called.
    const { pages, failed } = await askPages(exchange, 'tools/list', 'tools');
    if (failed instanceof Refusal) return failed;
    const unsupported = failed?.error?.code === ERROR_CODE.methodNotFound;
    if (failed && !unsupported)
      return upstreamFailed('The upstream does not list its tools', failed.error?.message);
    return { pages: pages.map((page) => this.#intern(page)), at: Date.now(), unsupported };
  }
}
