import { setMaxListeners } from 'node:events';
import { BulwarkError } from '../base/errors.js';
import type { RouteOptions } from '../net/dispatchers.js';
import type { Era } from '../protocol/revisions.js';
import type { Channel, ChannelSettings } from './channel.js';
import { type ClientProfile, Connection } from './connection.js';
import type { HeaderMap } from './exchange.js';
import { HttpClient } from './http-client.js';
import { SseChannel } from './sse-channel.js';
import { StdioChannel } from './stdio-channel.js';
import { StreamableChannel } from './streamable-channel.js';

/** A server to start. `env` defaults to ours, less the auditor's own variables. */
export interface CommandTarget {
  command: readonly string[];
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

export type Target = string | URL | CommandTarget;

/** One of the ways in which a server can be spoken to. */
export interface Mode {
  transport: 'http' | 'sse' | 'stdio';
  era: Era;
}

export interface DialOptions extends RouteOptions {
  /** Sent with every HTTP request, whoever makes it. */
  headers?: HeaderMap;
  /** How long to wait for one reply. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export const DEFAULT_TIMEOUT_MS = 10_000;

/** Makes connections to one target. */
export class Dialer {
  /** Unset for a server that we start. */
  url: URL | undefined;
  readonly launch: CommandTarget | undefined;
  readonly http: HttpClient;
  readonly headers: HeaderMap;
  readonly timeoutMs: number;
  readonly signal: AbortSignal | undefined;

  constructor(target: Target, options: DialOptions = {}) {
    if (typeof target === 'string' || target instanceof URL) this.url = parseUrl(String(target));
    else this.launch = target;
    this.http = new HttpClient(options);
    this.headers = Object.fromEntries(
      Object.entries(options.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]),
    );
    this.timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    this.signal = options.signal;
    if (this.signal) setMaxListeners(0, this.signal);
  }

  /** A connection that has not yet shaken hands. For stdio, this starts the server. */
  dial(mode: Mode, credentials: HeaderMap = {}, profile?: ClientProfile, url = this.url): Connection {
    const createChannel = (onMessage: ChannelSettings['onMessage']): Channel => {
      const settings = { timeoutMs: this.timeoutMs, signal: this.signal, onMessage };
      if (!url)
        return new StdioChannel(
          { command: [], ...this.launch, env: this.launch?.env ?? inheritedEnv() },
          settings,
        );
      const Kind = mode.transport === 'sse' ? SseChannel : StreamableChannel;
      return new Kind({ ...settings, http: this.http, url, headers: this.headers, credentials });
    };
    return new Connection(mode.era, createChannel, profile);
  }

  close(): Promise<void> {
    return this.http.close();
  }
}

export function inheritedEnv(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('MCP_BULWARK_')));
}

function parseUrl(text: string): URL {
  const url = URL.parse(text);
  if (!url || (url.protocol !== 'http:' && url.protocol !== 'https:')) {
    throw new BulwarkError('bad-url', 'The target is not an http:// or https:// URL.', {
      nextStep: 'Give the whole URL, such as http://127.0.0.1:3000/mcp, or put -- before a command to start.',
    });
  }
  if (url.username || url.password) {
    throw new BulwarkError(
      'bad-url',
      'The URL holds a user name or password, which other processes can see.',
      {
        nextStep: 'Put the credential in MCP_BULWARK_TOKEN, and name its scheme with --auth-scheme.',
      },
    );
  }
  url.hash = '';
  return url;
}
