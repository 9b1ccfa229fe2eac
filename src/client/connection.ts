import { isObject, type JsonObject } from '../base/json.js';
import { PRODUCT } from '../base/product.js';
import { ERROR_CODE, isRequest, type RpcMessage, type RpcRequest } from '../protocol/jsonrpc.js';
import type { Definition, Listing } from '../protocol/listing.js';
import { parameterHeaders } from '../protocol/mirrored-headers.js';
import { type Era, LATEST_LEGACY_REVISION, META, MODERN_REVISION } from '../protocol/revisions.js';
import type { Channel, HttpChannel, SendOptions } from './channel.js';
import type { Exchange } from './exchange.js';
import { BaseHttpChannel } from './http-channel.js';

/** How this client presents itself. */
export interface ClientProfile {
  /** The legacy revision to ask for. */
  revision?: string;
  capabilities?: JsonObject;
  /** Answers a request from the server. `undefined` refuses it. */
  answer?(request: RpcRequest): JsonObject | undefined;
  /** Told when the server asks for something that `capabilities` does not declare. */
  onUndeclared?(method: string): void;
  /** Sees every message from the server. */
  onMessage?(message: RpcMessage): void;
}

export type ServerInfo = Pick<Listing, 'serverInfo' | 'capabilities' | 'instructions'>;

/** A server may ask without end, and each answer over HTTP is a request of ours. */
const MAX_ANSWERS = 100;

const CLIENT_CAPABILITIES = new Map([
  ['sampling/createMessage', 'sampling'],
  ['elicitation/create', 'elicitation'],
  ['roots/list', 'roots'],
]);

/** A server asks with a request of its own or, in 2026-07-28, inside a result. */
function methodsAskedIn(message: RpcMessage): string[] {
  if ('method' in message) return [message.method];
  const requests = message.result?.inputRequests;
  return Object.values(isObject(requests) ? requests : {}).flatMap((request) =>
    isObject(request) && typeof request.method === 'string' ? request.method : [],
  );
}

/** Ids are unique in the process, so a reply that strays into another session can be told from that session's own. */
let lastId = 1000;

/** One client's conversation with a server, in either era, over any transport. */
export class Connection {
  readonly era: Era;
  readonly channel: Channel;
  /** Set once `handshake` has succeeded. */
  revision: string | undefined;
  info: ServerInfo = {};
  readonly #profile: ClientProfile;
  #answers = 0;

  constructor(
    era: Era,
    createChannel: (onMessage: (message: RpcMessage) => void) => Channel,
    profile: ClientProfile = {},
  ) {
    this.era = era;
    this.#profile = profile;
    this.channel = createChannel((message) => this.#receive(message));
  }

  /** The channel, if it is one of the HTTP transports. */
  get http(): HttpChannel | undefined {
    return this.channel instanceof BaseHttpChannel ? this.channel : undefined;
  }

  /** Sends `initialize` or `server/discover`. */
  async handshake(options?: SendOptions): Promise<Exchange> {
    if (this.era === 'modern') {
      const exchange = await this.request('server/discover', {}, options);
      const result = exchange.response?.result;
      if (Array.isArray(result?.supportedVersions) && result.supportedVersions.includes(MODERN_REVISION)) {
        this.#establish(MODERN_REVISION, result, isObject(result._meta) && result._meta[META.serverInfo]);
      }
      return exchange;
    }
    const { revision = LATEST_LEGACY_REVISION, capabilities = {} } = this.#profile;
    const params = { protocolVersion: revision, capabilities, clientInfo: PRODUCT };
    const exchange = await this.request('initialize', params, options);
    const result = exchange.response?.result;
    if (typeof result?.protocolVersion === 'string') {
      this.#establish(result.protocolVersion, result, result.serverInfo);
      await this.channel.send(
        { jsonrpc: '2.0', method: 'notifications/initialized' },
        { query: options?.query },
      );
    }
    return exchange;
  }

  /** A request as this era wants it. */
  compose(method: string, params: JsonObject = {}): RpcRequest {
    const request: RpcRequest = { jsonrpc: '2.0', id: ++lastId, method, params };
    if (this.era === 'legacy') return request;
    const _meta = {
      [META.protocolVersion]: MODERN_REVISION,
      [META.clientCapabilities]: this.#profile.capabilities ?? {},
      [META.clientInfo]: PRODUCT,
      ...(isObject(params._meta) && params._meta),
    };
    return { ...request, params: { ...params, _meta } };
  }

  request(method: string, params?: JsonObject, options?: SendOptions): Promise<Exchange> {
    return this.channel.send(this.compose(method, params), options);
  }

  /** @param more Further parameters, such as `task` or `requestState`. */
  callTool(
    tool: Definition,
    args: JsonObject,
    more: JsonObject = {},
    options: SendOptions = {},
  ): Promise<Exchange> {
    const mirrored = this.era === 'modern' ? parameterHeaders(tool.inputSchema, args) : {};
    const params = { name: tool.name, arguments: args, ...more };
    return this.request('tools/call', params, { ...options, headers: { ...mirrored, ...options.headers } });
  }

  close(): Promise<boolean> {
    return this.channel.close();
  }

  #establish(revision: string, { capabilities, instructions }: JsonObject, server: unknown): void {
    const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
    this.revision = revision;
    this.info = {
      serverInfo: isObject(server) ? { name: text(server.name), version: text(server.version) } : undefined,
      capabilities: isObject(capabilities) ? capabilities : {},
      instructions: text(instructions),
    };
  }

  #receive(message: RpcMessage): void {
    const { onMessage, onUndeclared, capabilities = {} } = this.#profile;
    onMessage?.(message);
    for (const method of methodsAskedIn(message)) {
      const needed = CLIENT_CAPABILITIES.get(method);
      if (needed && !capabilities[needed]) onUndeclared?.(method);
    }
    if (!isRequest(message) || this.era === 'modern' || ++this.#answers > MAX_ANSWERS) return;
    const result = message.method === 'ping' ? {} : this.#profile.answer?.(message);
    const error = { code: ERROR_CODE.methodNotFound, message: 'Method not found' };
    void this.channel.send({ jsonrpc: '2.0', id: message.id, ...(result ? { result } : { error }) });
  }
}
