import { isObject } from '../base/json.js';
import type { Note } from '../findings/report.js';
import { ERROR_CODE } from '../protocol/jsonrpc.js';
import { type Definition, LISTS, type Listing, type ListKey } from '../protocol/listing.js';
import type { SendOptions } from './channel.js';
import type { Connection } from './connection.js';
import { type Exchange, outcomeOf } from './exchange.js';
import { StdioChannel } from './stdio-channel.js';

const MAX_PAGES = 2000;
const MAX_CHARACTERS = 64 * 1024 * 1024;
const MAX_LIST_MS = 60_000;
/** Some servers leave a method that they lack unanswered. */
const UNDECLARED_WAIT_MS = 1000;

export interface Pages {
  items: Definition[];
  /** The first page. */
  exchange: Exchange;
  /** Why there may be more items than these. */
  problem?: string;
}

/** Reads every page of one list, and stops at a repeated cursor or a limit. */
export async function readList(connection: Connection, key: ListKey, options?: SendOptions): Promise<Pages> {
  const method = LISTS.find((list) => list.key === key)?.method ?? '';
  const deadline = Date.now() + MAX_LIST_MS;
  const first = await connection.request(method, {}, options);
  const items: Definition[] = [];
  const cursors = new Set<string>();
  let problem: string | undefined;
  let size = 0;
  for (let exchange = first; ; ) {
    const result = exchange.response?.result;
    const page = result?.[key];
    const stop = (reason?: string): Pages => ({ items, exchange: first, problem: reason ?? problem });
    if (!result) return stop(`page ${cursors.size + 1} got ${outcomeOf(exchange)}`);
    // Go servers write an empty list as null.
    if (page !== null && !Array.isArray(page))
      return stop(`page ${cursors.size + 1} holds no list of ${key}`);
    const cursor = result.nextCursor;
    const repeats = typeof cursor === 'string' && cursors.has(cursor);
    const known = new Set(repeats ? items.map((item) => JSON.stringify(item)) : []);
    for (const item of page ?? []) {
      const name = isObject(item) ? (item.name ?? item.uri ?? item.uriTemplate) : undefined;
      if (typeof name !== 'string') problem = 'an entry has no name';
      else if (!repeats || !known.has(JSON.stringify(item))) items.push({ ...item, name });
    }
    // Before 2026-07-28, servers also end a list with an empty cursor.
    if (typeof cursor !== 'string' || (cursor === '' && repeats && connection.era === 'legacy'))
      return stop();
    if (repeats) return stop('the server repeats a cursor');
    cursors.add(cursor);
    size += JSON.stringify(page).length + cursor.length;
    if (cursors.size >= MAX_PAGES) return stop(`it has more than ${MAX_PAGES} pages`);
    if (size > MAX_CHARACTERS) return stop(`it is larger than ${MAX_CHARACTERS / 1024 / 1024} MiB`);
    if (Date.now() > deadline) return stop(`it takes more than ${MAX_LIST_MS / 1000} s`);
    exchange = await connection.request(method, { cursor }, options);
  }
}

export interface ListingRead {
  listing: Listing;
  /** The first page of each list, declared or not. */
  firstPages: Partial<Record<ListKey, Exchange>>;
  notes: Note[];
}

/** Reads all that the server offers. Undeclared lists are asked for too, since some clients do the same. */
export async function readListing(connection: Connection, options?: SendOptions): Promise<ListingRead> {
  const listing: Listing = {
    ...connection.info,
    tools: [],
    prompts: [],
    resources: [],
    resourceTemplates: [],
  };
  const read: ListingRead = { listing, firstPages: {}, notes: [] };
  let stopped = false;
  for (const { key, method, capability } of LISTS) {
    const declared = listing.capabilities?.[capability] !== undefined;
    if (!declared && (stopped || key === 'resourceTemplates')) continue;
    if (stopped) {
      read.notes.push({ message: `${method} was not read.`, incomplete: true });
      continue;
    }
    const { items, exchange, problem } = await readList(
      connection,
      key,
      declared || key === 'tools' ? options : { ...options, timeoutMs: UNDECLARED_WAIT_MS },
    );
    listing[key] = items;
    read.firstPages[key] = exchange;
    stopped = exchange.status === 429 || (declared && exchange.failure !== undefined);
    if (exchange.response?.error?.code === ERROR_CODE.methodNotFound) {
      const message = `The server declares ${capability}, but does not implement ${method}.`;
      if (declared && key !== 'resourceTemplates') read.notes.push({ message });
    } else if (problem && (declared || items.length > 0)) {
      read.notes.push({ message: `${method} is incomplete: ${problem}.`, incomplete: true });
    }
  }
  if (connection.channel instanceof StdioChannel && connection.channel.strayLine !== undefined) {
    read.notes.push({
      message:
        'The server writes text that is not JSON-RPC to stdout. It was skipped; some clients fail on it.',
    });
  }
  return read;
}
