import { tryParseJson } from '../base/json.js';
import {
  isResponse,
  messagesIn,
  type RequestId,
  type RpcMessage,
  type RpcResponse,
} from '../protocol/jsonrpc.js';
import type { Failure } from './exchange.js';

/** An SSE event, a JSON body or a line of stdout. */
export interface Arrival {
  event?: string;
  eventId?: string;
  data: string;
  messages: RpcMessage[];
}

const KEPT_ARRIVALS = 256;
const KEPT_CHARACTERS = 2 * 1024 * 1024;

/** What arrives on one stream. Only the latest arrivals are kept, so a flood costs no memory. */
export class Inbox {
  readonly arrivals: Arrival[] = [];
  ended = false;
  /** Why the stream ended, if it did not end in good order. */
  failure: Failure | undefined;
  #size = 0;
  readonly #watchers = new Set<(arrival?: Arrival) => void>();
  readonly #onMessage: ((message: RpcMessage) => void) | undefined;

  constructor(onMessage?: (message: RpcMessage) => void) {
    this.#onMessage = onMessage;
  }

  get messages(): RpcMessage[] {
    return this.arrivals.flatMap((arrival) => arrival.messages);
  }

  add(data: string, event?: string, eventId?: string): Arrival {
    // Only an object or an array can be a message, and a failed parse is slow.
    const messages = /^\s*[{[]/.test(data) ? messagesIn(tryParseJson(data)) : [];
    const arrival = { event, eventId, data, messages };
    this.arrivals.push(arrival);
    this.#size += data.length;
    while (
      this.arrivals.length > KEPT_ARRIVALS ||
      (this.#size > KEPT_CHARACTERS && this.arrivals.length > 1)
    ) {
      this.#size -= this.arrivals.shift()?.data.length ?? 0;
    }
    for (const message of messages) this.#onMessage?.(message);
    for (const watcher of this.#watchers) watcher(arrival);
    return arrival;
  }

  end(failure?: Failure): void {
    if (this.ended) return;
    this.ended = true;
    this.failure = failure;
    for (const watcher of this.#watchers) watcher();
  }

  /** The first thing that `pick` finds in a kept or coming arrival; `undefined` if the stream or the time ends. */
  wait<T>(
    pick: (arrival: Arrival) => T | undefined,
    timeoutMs: number,
    signal?: AbortSignal,
  ): Promise<T | undefined> {
    const kept = this.arrivals.map(pick).find((found) => found !== undefined);
    if (kept !== undefined || this.ended || signal?.aborted) return Promise.resolve(kept);
    return new Promise((resolve) => {
      const finish = (found?: T): void => {
        clearTimeout(timer);
        this.#watchers.delete(watcher);
        signal?.removeEventListener('abort', giveUp);
        resolve(found);
      };
      const giveUp = (): void => finish();
      const watcher = (arrival?: Arrival): void => {
        const found = arrival && pick(arrival);
        if (!arrival || found !== undefined) finish(found);
      };
      const timer = setTimeout(giveUp, timeoutMs);
      signal?.addEventListener('abort', giveUp);
      this.#watchers.add(watcher);
    });
  }

  /** Whether the stream ends within the time. */
  async endsWithin(timeoutMs: number): Promise<boolean> {
    await this.wait(() => undefined, timeoutMs);
    return this.ended;
  }
}

/** Picks the reply to a request. Some servers turn a numeric id into a string. */
export function replyTo(id: RequestId): (arrival: Arrival) => RpcResponse | undefined {
  return ({ messages }) => messages.filter(isResponse).find((response) => String(response.id) === String(id));
}
