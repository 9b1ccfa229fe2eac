import type { JsonObject } from '../../base/json.js';
import { NOTHING, type Offer } from '../../pins/pin.js';
import { ERROR_CODE } from '../../protocol/jsonrpc.js';
import { type Definition, LISTS } from '../../protocol/listing.js';
import type { Exchange } from '../pipeline/control.js';
import { Refusal, upstreamFailed } from '../pipeline/refusal.js';
import { isDefinition } from './pin-gate.js';

const MAX_PAGES = 200;

async function readPages(
  exchange: Exchange,
  key: string,
  method: string,
  isEssential: boolean,
): Promise<Definition[] | Refusal> {
  const pages: Definition[][] = [];
  const seen = new Set<string | undefined>();
  for (let cursor: string | undefined; !seen.has(cursor) && seen.size < MAX_PAGES; ) {
    seen.add(cursor);
    const response = await exchange.askUpstream(method, { cursor });
    if (response instanceof Refusal) return response;
    const { result, error } = response;
    // A list that is refused outright offers nothing, and whatever it offers later needs approval.
    if (error && cursor === undefined && (!isEssential || error.code === ERROR_CODE.methodNotFound))
      return [];
    // Go servers write an empty list as null.
    const page = result?.[key] === null ? [] : result?.[key];
    if (!Array.isArray(page)) break;
    pages.push(page.filter(isDefinition));
    const next = result?.nextCursor;
    // Before 2026-07-28, servers also end a list with an empty cursor.
    if (typeof next !== 'string' || (next === '' && exchange.call?.era === 'legacy')) return pages.flat();
    cursor = next;
  }
  return upstreamFailed(
    `The server's answer to ${method} is incomplete, so nothing was pinned and nothing is offered.`,
  );
}

/** Every page of every list that is pinned, as this client would get it. */
export async function readOffer(exchange: Exchange, capabilities: JsonObject): Promise<Offer | Refusal> {
  const offer = { ...NOTHING };
  for (const { key, method, capability } of LISTS) {
    const isDeclared = capabilities[capability] !== undefined;
    if (key === 'resources' || (!isDeclared && key !== 'tools')) continue;
    const list = await readPages(exchange, key, method, isDeclared && key === 'tools');
    if (list instanceof Refusal) return list;
    offer[key] = list;
  }
  return offer;
}
