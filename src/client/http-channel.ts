import { isResponse, type RpcMessage } from '../protocol/jsonrpc.js';
import type { ChannelSettings, HttpChannel, SendOptions } from './channel.js';
import type { Exchange, HeaderMap } from './exchange.js';
import type { HttpClient, HttpExchange } from './http-client.js';

export interface HttpChannelSettings extends ChannelSettings {
  http: HttpClient;
  url: URL;
  /** Sent by every identity. */
  headers: HeaderMap;
  credentials: HeaderMap;
}

/** What the two HTTP transports share: how a request is put together, and the streams that it leaves open. */
export abstract class BaseHttpChannel implements HttpChannel {
  url: URL;
  sessionId: string | undefined;
  stream: HttpExchange | undefined;
  protected readonly settings: HttpChannelSettings;
  readonly #streams = new Set<HttpExchange>();

  constructor(settings: HttpChannelSettings) {
    this.settings = settings;
    this.url = settings.url;
  }

  abstract send(message: RpcMessage, options?: SendOptions): Promise<Exchange>;
  abstract listen(options?: SendOptions): Promise<HttpExchange>;
  abstract close(): Promise<boolean>;
  /** Where a request goes, and the headers that tie it to the session. */
  protected abstract address(options: SendOptions, message?: RpcMessage): { url: URL; headers: HeaderMap };

  headersFor(message: RpcMessage | undefined, options: SendOptions = {}): Record<string, string | undefined> {
    return {
      accept: 'application/json, text/event-stream',
      'content-type': message && 'application/json',
      ...this.settings.headers,
      ...(options.credentials ?? this.settings.credentials),
      ...this.address(options, message).headers,
      ...options.headers,
    };
  }

  terminate(options: SendOptions = {}): Promise<HttpExchange> {
    return this.dispatch('DELETE', options);
  }

  abandon(): void {
    for (const stream of this.#streams) stream.close();
    this.#streams.clear();
    this.stream = undefined;
  }

  protected async post(message: RpcMessage, options: SendOptions): Promise<HttpExchange> {
    const exchange: HttpExchange = await this.dispatch('POST', options, message);
    // A refusal by the transport often has no id, or a null one.
    exchange.response = exchange.inbox.messages.filter(isResponse).find(({ error }) => error);
    return exchange;
  }

  protected async get(url: URL, options: SendOptions): Promise<HttpExchange> {
    const headers = { accept: 'text/event-stream', ...options.headers };
    const exchange = await this.dispatch('GET', { ...options, headers }, undefined, url);
    if (!exchange.inbox.ended) this.#streams.add(exchange);
    return exchange;
  }

  private dispatch(
    method: string,
    options: SendOptions,
    message?: RpcMessage,
    target?: URL,
  ): Promise<HttpExchange> {
    const { http, signal, timeoutMs, onMessage } = this.settings;
    const url = new URL(target ?? this.address(options, message).url);
    for (const [name, value] of Object.entries(options.query ?? {})) url.searchParams.set(name, value);
    return http.send({
      method,
      url,
      headers: this.headersFor(message, options),
      body: options.body ?? (message && JSON.stringify(message)),
      timeoutMs: options.timeoutMs ?? timeoutMs,
      // Cleaning up goes on after an interruption.
      signal: method === 'DELETE' ? undefined : signal,
      onMessage,
      longLived: method === 'GET',
      holdOpen: options.holdOpen,
    });
  }
}
