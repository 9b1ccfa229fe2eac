import { setTimeout as sleep } from 'node:timers/promises';
import { isObject } from '../base/json.js';
import { isRequest, type RpcMessage, type RpcRequest } from '../protocol/jsonrpc.js';
import { encodeMirrored, mirroredName } from '../protocol/mirrored-headers.js';
import { HEADER, META } from '../protocol/revisions.js';
import { awaitReply, type SendOptions } from './channel.js';
import { type HeaderMap, isSuccess } from './exchange.js';
import { BaseHttpChannel } from './http-channel.js';
import type { HttpExchange } from './http-client.js';
import { replyTo } from './inbox.js';

/** A server should end a stream after the reply. Leaving it that moment keeps the connection reusable. */
const LINGER_MS = 250;
const DEFAULT_RETRY_MS = 250;
const MAX_RESUMPTIONS = 100;
const CLOSE_TIMEOUT_MS = 3000;

/** Streamable HTTP, with a session (2025-03-26 to 2025-11-25) or without (2026-07-28). */
export class StreamableChannel extends BaseHttpChannel {
  #revision: string | undefined;
  #ended = false;

  async send(message: RpcMessage, options: SendOptions = {}): Promise<HttpExchange> {
    const exchange = await this.post(message, options);
    const opens = this.#revision === undefined && isRequest(message);
    if (opens) this.sessionId ??= exchange.headers[HEADER.session] || undefined;
    if (isRequest(message) && !exchange.failure) await this.#receive(exchange, message, options);
    if (opens && exchange.response?.result) {
      this.#revision = String(exchange.response.result.protocolVersion ?? modernRevision(message));
      if (!options.query) this.url = exchange.url;
    }
    if (!exchange.inbox.ended) setTimeout(exchange.close, LINGER_MS).unref();
    return exchange;
  }

  async listen(options: SendOptions = {}): Promise<HttpExchange> {
    const exchange = await this.get(this.url, options);
    const isOwn = !options.credentials || options.credentials === this.settings.credentials;
    if (isOwn && !exchange.inbox.ended && isSuccess(exchange.status ?? 200)) this.stream ??= exchange;
    return exchange;
  }

  async close(): Promise<boolean> {
    if (this.sessionId !== undefined && !this.#ended) {
      const exchange = await this.terminate({
        timeoutMs: Math.min(this.settings.timeoutMs, CLOSE_TIMEOUT_MS),
      });
      exchange.close();
      // The official examples answer 400 for a session that is already gone.
      this.#ended = isSuccess(exchange.status) || exchange.status === 404 || exchange.status === 400;
    }
    this.abandon();
    return this.sessionId === undefined || this.#ended;
  }

  protected address(options: SendOptions, message?: RpcMessage): { url: URL; headers: HeaderMap } {
    const headers: HeaderMap = {};
    const sessionId = options.sessionId ?? this.sessionId;
    if (sessionId !== undefined) headers[HEADER.session] = sessionId;
    const modern = modernRevision(message);
    const revision = modern ?? this.#revision;
    if (revision) headers[HEADER.version] = encodeMirrored(revision);
    if (modern && message && 'method' in message) {
      headers[HEADER.method] = message.method;
      const name = mirroredName(message.method, message.params);
      if (name !== undefined) headers[HEADER.name] = encodeMirrored(name);
    }
    return { url: this.url, headers };
  }

  async #receive(exchange: HttpExchange, { id }: RpcRequest, options: SendOptions): Promise<void> {
    if (!isSuccess(exchange.status) || (!exchange.isStream && exchange.response)) {
      // A refusal counts for nothing if the reply came with it.
      exchange.response = exchange.inbox.arrivals.map(replyTo(id)).find(Boolean) ?? exchange.response;
      return;
    }
    // Some servers accept a request with 202, and reply on the GET stream while one is open.
    const elsewhere = !exchange.isStream && exchange.inbox.messages.length === 0 && this.stream;
    const deadline = Date.now() + (options.timeoutMs ?? this.settings.timeoutMs);
    let source = elsewhere || exchange;
    await awaitReply(exchange, source.inbox, id, this.settings, options);
    // From 2025-11-25 a server may close the connection early, and expects a GET (Transports, Resumability).
    for (let count = 0; !exchange.response && source.inbox.ended && count < MAX_RESUMPTIONS; count++) {
      const lastEventId = source.inbox.arrivals.findLast(({ eventId }) => eventId)?.eventId;
      const pause = source.retryMs ?? exchange.retryMs ?? DEFAULT_RETRY_MS;
      if (!lastEventId || source.inbox.failure?.kind === 'too-large' || Date.now() + pause >= deadline)
        return;
      await sleep(pause);
      const rest = { credentials: options.credentials, timeoutMs: Math.max(1, deadline - Date.now()) };
      source = await this.get(this.url, { ...rest, headers: { [HEADER.lastEventId]: lastEventId } });
      await awaitReply(exchange, source.inbox, id, this.settings, rest);
      source.close();
    }
  }
}

function modernRevision(message: RpcMessage | undefined): string | undefined {
  const meta = message && 'params' in message ? message.params?._meta : undefined;
  const revision = isObject(meta) ? meta[META.protocolVersion] : undefined;
  return typeof revision === 'string' ? revision : undefined;
}
