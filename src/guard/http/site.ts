import type { ServiceConfig } from '../config/schema.js';
import { Refusal } from '../pipeline/refusal.js';

const LOOPBACK_HOST = /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])(:\d+)?$/;
const FOREIGN_HOST = new Refusal('host-foreign', 'This Host is not allowed', {
  status: 403,
  detail: 'If it is yours, set publicUrl or allowedHosts.',
});
const FOREIGN_ORIGIN = new Refusal('origin-foreign', 'This Origin is not allowed', {
  status: 403,
  detail: 'If it is yours, list it under allowedOrigins.',
});
const EXPOSED = 'mcp-session-id, mcp-protocol-version, www-authenticate, retry-after';

/** The names under which the guard may be reached, and the pages that may call it (Transports, Security). */
export class Site {
  readonly #hosts: Set<string>;
  readonly #origins: Set<string>;

  constructor(publicUrl: URL, { allowedHosts, allowedOrigins }: ServiceConfig) {
    const { host, hostname, port, protocol, origin } = publicUrl;
    const withPort = `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
    this.#hosts = new Set([host, withPort, ...allowedHosts].map((name) => name.toLowerCase()));
    // An extension's scheme has no origin to a URL parser.
    const spelled = (text: string): string =>
      /^https?:/i.test(text) ? new URL(text).origin : text.replace(/\/$/, '');
    this.#origins = new Set([origin, ...allowedOrigins.map(spelled)]);
  }

  /** No page on another site can make a browser send a loopback Host, so that is always allowed. */
  check(host = '', origin: string | undefined): Refusal | undefined {
    if (origin === undefined && this.#hosts.has(host)) return undefined;
    const name = host.toLowerCase();
    const loopback = LOOPBACK_HOST.exec(name);
    if (!loopback && !this.#hosts.has(name)) return FOREIGN_HOST;
    if (origin === undefined || this.#origins.has(origin)) return undefined;
    const page = LOOPBACK_HOST.exec(origin.replace(/^https?:\/\//, ''));
    return loopback && page && page[1] === loopback[1] ? undefined : FOREIGN_ORIGIN;
  }
}

/** For an allowed origin. Credentials are never allowed: a token travels in a header, not a cookie. */
export function corsHeaders(origin: string): string[] {
  return ['access-control-allow-origin', origin, 'access-control-expose-headers', EXPOSED, 'vary', 'origin'];
}

export function preflightHeaders(requested = ''): Record<string, string> {
  return {
    'access-control-allow-methods': 'GET, POST, DELETE',
    // The names of mirrored arguments are the server's to choose.
    'access-control-allow-headers': requested,
    'access-control-max-age': '600',
  };
}
