import type { Readable } from 'node:stream';
import type { RpcMessage } from '../protocol/jsonrpc.js';
import { type Exchange, type HeaderMap, KEPT_CHARACTERS } from './exchange.js';
import type { HttpExchange } from './http-client.js';
import { type Inbox, replyTo } from './inbox.js';

/** Ways to make one request differ from the connection's ordinary one. stdio heeds only the last three. */
export interface SendOptions {
  /** Sent in place of the connection's own credentials. */
  credentials?: HeaderMap;
  /** Laid over all other headers. `undefined` removes one. */
  headers?: Record<string, string | undefined>;
  /** Added to the URL. */
  query?: Record<string, string>;
  /** Sent in place of the session's own id. */
  sessionId?: string;
  /** Sent in place of the message. A reply is still recognised by the message's id. */
  body?: string | Readable;
  /** For a GET: if no headers come in time, leave it open. */
  holdOpen?: boolean;
  timeoutMs?: number;
  /** How long to wait for the reply once the request has been accepted. By default `timeoutMs`. */
  replyMs?: number;
  /** Ends the wait for a reply that has been seen elsewhere. */
  giveUp?: AbortSignal;
}

export interface ChannelSettings {
  timeoutMs: number;
  /** Ends every wait. */
  signal?: AbortSignal;
  /** Sees every message from the server. */
  onMessage(message: RpcMessage): void;
}

/** Carries messages over one transport. */
export interface Channel {
  /** Sends a message and, for a request, waits for its reply. */
  send(message: RpcMessage, options?: SendOptions): Promise<Exchange>;
  /** Ends the session or the process. Resolves to whether nothing is left on the server. */
  close(): Promise<boolean>;
}

/** Either HTTP transport, with each step that a probe may want to take as another user. */
export interface HttpChannel extends Channel {
  /** Where messages are posted. */
  readonly url: URL;
  readonly sessionId: string | undefined;
  /** The stream on which this client listens, if one is open. */
  readonly stream: HttpExchange | undefined;
  /** The headers with which `send` would post the message. */
  headersFor(message: RpcMessage, options?: SendOptions): Record<string, string | undefined>;
  /** Asks for the session's stream with a GET. */
  listen(options?: SendOptions): Promise<HttpExchange>;
  /** Asks to end the session with a DELETE. */
  terminate(options?: SendOptions): Promise<HttpExchange>;
  /** Walks away as a crashed client would: closes the streams and says nothing. */
  abandon(): void;
}

/** Waits for the reply to request `id` on a stream that carries many, and notes it, or its absence, in `exchange`. */
export async function awaitReply(
  exchange: Exchange,
  inbox: Inbox,
  id: string | number,
  settings: ChannelSettings,
  { giveUp, ...options }: SendOptions,
): Promise<void> {
  const timeoutMs = options.replyMs ?? options.timeoutMs ?? settings.timeoutMs;
  const signal =
    giveUp && settings.signal ? AbortSignal.any([giveUp, settings.signal]) : (giveUp ?? settings.signal);
  const pick = replyTo(id);
  const arrival = await inbox.wait((next) => (pick(next) ? next : undefined), timeoutMs, signal);
  exchange.response = arrival && pick(arrival);
  if (arrival) exchange.body = arrival.data.slice(0, KEPT_CHARACTERS);
  const waited = signal?.aborted ? 'no reply' : `no reply within ${Math.round(timeoutMs / 100) / 10} s`;
  const silence = inbox.ended ? 'the response ended without a reply' : waited;
  exchange.failure = arrival ? undefined : (inbox.failure ?? { kind: 'silent', message: silence });
}
