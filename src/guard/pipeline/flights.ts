import { randomInt } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { isObject } from '../../base/json.js';
import { type Envelope, idSource, revised, withId } from '../../protocol/envelope.js';
import type { RequestId } from '../../protocol/jsonrpc.js';

import { BusyMap } from './busy-map.js';

export const SUBSCRIPTION_ID = 'io.modelcontextprotocol/subscriptionId';

/** Aliases fit a 32-bit integer, and lie far above the ids that clients count up to. */
const ALIASES = { from: 1_000_000_000, to: 2_000_000_000 };

/** A request's id on both sides of the guard. */
export interface Ticket {
  id: RequestId;
  /** `id` as the client wrote it. */
  source: string;
  /** What the upstream knows the request by. */
  wire: RequestId;
}

export function ticketFor({ text }: Envelope, id: RequestId): Ticket {
  return { id, source: idSource(text, id), wire: id };
}

/** Gives a message from the upstream the client's own id again. */
export function restoreId(envelope: Envelope, { id, source, wire }: Ticket): Envelope {
  const { message } = envelope;
  // An upstream in JavaScript rounds a long id, so that one is restored too.
  if (wire === id && (typeof id === 'string' || Number.isSafeInteger(id))) return envelope;
  const body = 'method' in message ? 'params' : 'result';
  const content = 'method' in message ? message.params : message.result;
  const meta = content?._meta;
  const restored =
    isObject(meta) && meta[SUBSCRIPTION_ID] === wire
      ? revised(envelope, { ...message, [body]: { ...content, _meta: { ...meta, [SUBSCRIPTION_ID]: id } } })
      : envelope;
  return 'method' in message ? restored : withId(restored, id, source);
}

/**
 * The requests that the upstream has yet to answer. No two of them share an id, whoever sent them:
 * servers route replies by id, and some do so across sessions. Ids are compared as text, as some do too.
 */
export class Flights<Holder extends object> {
  readonly #awaited = new BusyMap<string, Holder>();
  /** The client has gone, but in the legacy era that cancels nothing, and the response may yet come. */
  readonly #abandoned = new LRUCache<string, Holder>({ max: 1024, maxSize: 32 * 1024 * 1024 });
  #alias = randomInt(ALIASES.from, ALIASES.to);

  /** Takes the ticket's id or, if that is in use, writes another in it. */
  begin(ticket: Ticket, holder: Holder): void {
    while (this.find(ticket.wire)) ticket.wire = this.nextAlias();
    this.#awaited.set(String(ticket.wire), holder);
  }

  nextAlias(): number {
    if (++this.#alias >= ALIASES.to) this.#alias = ALIASES.from;
    return this.#alias;
  }

  find(wire: unknown): Holder | undefined {
    const key = String(wire);
    return this.#awaited.get(key) ?? this.#abandoned.peek(key);
  }

  /** @param keepBytes For a request that stays unanswered: how much memory its holder keeps alive. */
  end({ wire }: Ticket, holder: Holder, keepBytes?: number): void {
    const key = String(wire);
    if (this.#awaited.get(key) === holder) {
      this.#awaited.delete(key);
      if (keepBytes) this.#abandoned.set(key, holder, { size: keepBytes });
    } else if (this.#abandoned.peek(key) === holder) this.#abandoned.delete(key);
  }
}
