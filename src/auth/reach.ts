import { lookup } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import { BulwarkError, messageOf } from '../base/errors.js';
import { clip } from '../base/visible.js';
import { type AddressClass, bareHost, classifyHost } from '../net/address.js';
import { Dispatchers, type RouteOptions } from '../net/dispatchers.js';
import { type Send, sendDirect } from './send.js';

const INWARD: readonly AddressClass[] = ['public', 'private', 'loopback'];

/** A server may send us as far inward as it is itself, and never to a link-local or reserved address. */
export function mayLeadTo(target: AddressClass, destination: AddressClass): boolean {
  return INWARD.slice(0, Math.max(0, INWARD.indexOf(target)) + 1).includes(destination);
}

/** A name that cannot be looked up here, as behind a proxy, counts as public. */
async function classesOf(hostname: string): Promise<AddressClass[]> {
  const literal = classifyHost(hostname);
  if (literal) return [literal];
  const found = await lookup(bareHost(hostname), { all: true }).catch(() => undefined);
  return found?.map(({ address }) => classifyHost(address) ?? 'reserved') ?? ['public'];
}

export interface ReachOptions extends RouteOptions {
  timeoutMs: number;
  signal?: AbortSignal;
  /** Sent to the target's origin only. */
  headers?: Record<string, string>;
}

/** Sends requests to URLs that an untrusted server named (Security Best Practices, SSRF). */
export class Reach {
  readonly #target: URL;
  readonly #options: ReachOptions;
  readonly #targetClasses: Promise<AddressClass[]>;
  readonly #routes: Dispatchers;

  constructor(target: URL, options: ReachOptions) {
    this.#target = target;
    this.#options = options;
    this.#targetClasses = classesOf(target.hostname);
    this.#routes = new Dispatchers({ ca: options.ca, direct: options.direct, lookup: this.#lookup });
  }

  /** Throws unless the target may lead us to this URL. */
  async admit(text: string): Promise<URL> {
    const url = URL.parse(text);
    if (!url || !/^https?:$/.test(url.protocol))
      throw new BulwarkError('address-refused', `"${clip(text, 200)}" is not an HTTP URL.`);
    await this.#require(url.hostname, await classesOf(url.hostname));
    return url;
  }

  readonly send: Send = async (request) => {
    const url = await this.admit(request.url);
    const { timeoutMs, headers } = this.#options;
    // Cleaning up goes on after an interruption.
    const signal = request.method === 'DELETE' ? undefined : this.#options.signal;
    try {
      return await sendDirect(
        { ...request, headers: { ...(url.origin === this.#target.origin && headers), ...request.headers } },
        {
          dispatcher: this.#routes.for(url),
          signal: AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]),
        },
      );
    } catch (cause) {
      signal?.throwIfAborted();
      if (cause instanceof BulwarkError) throw cause;
      throw new BulwarkError('oauth-unreachable', `No reply from ${url.origin}: ${messageOf(cause)}.`, {
        cause,
      });
    }
  };

  close(): Promise<void> {
    return this.#routes.destroy();
  }

  /** Checks the very addresses that are connected to, since a name can change its answer after `admit`. */
  readonly #lookup: LookupFunction = (hostname, options, callback) => {
    const checked = async (): Promise<void> => {
      const found = await lookup(hostname, { ...options, all: true });
      await this.#require(
        hostname,
        found.map(({ address }) => classifyHost(address) ?? 'reserved'),
      );
      if (options.all) callback(null, found);
      else callback(null, found[0]?.address ?? '', found[0]?.family);
    };
    checked().catch((error) => callback(error, ''));
  };

  async #require(hostname: string, classes: AddressClass[]): Promise<void> {
    const own = await this.#targetClasses;
    const refused = classes.find((kind) => !own.every((from) => mayLeadTo(from, kind)));
    if (refused === undefined || (hostname === this.#target.hostname && own.includes(refused))) return;
    throw new BulwarkError(
      'address-refused',
      `${hostname} is a ${refused} address, to which a server at a ${own[0]} address is not followed.`,
    );
  }
}
