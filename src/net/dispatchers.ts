import type { LookupFunction } from 'node:net';
import { rootCertificates } from 'node:tls';
import { getProxyForUrl } from 'proxy-from-env';
import { Agent, buildConnector, type Dispatcher, ProxyAgent } from 'undici';
import { classifyHost } from './address.js';

export interface RouteOptions {
  /** Certificate authorities to trust besides the usual ones, in PEM. */
  ca?: string;
  /** Ignore the proxy variables. */
  direct?: boolean;
  /** Resolves names on direct connections, and may refuse what it finds. */
  lookup?: LookupFunction;
}

/** Chooses the way to each URL: direct, or by the proxy that HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY name. */
export class Dispatchers {
  /** For `tls.connect`. */
  readonly ca: string[] | undefined;
  readonly #direct: boolean;
  readonly #lookup: LookupFunction | undefined;
  readonly #agents = new Map<string, Dispatcher>();

  constructor({ ca, direct = false, lookup }: RouteOptions = {}) {
    this.ca = ca === undefined ? undefined : [...rootCertificates, ca];
    this.#direct = direct;
    this.#lookup = lookup;
  }

  proxyFor(url: URL): URL | undefined {
    const address = this.#direct ? '' : getProxyForUrl(url.href);
    if (!address) return undefined;
    const proxy = new URL(address);
    // To a proxy on another machine, loopback means that machine.
    const isLocal = ({ hostname }: URL): boolean => classifyHost(hostname) === 'loopback';
    return isLocal(url) && !isLocal(proxy) ? undefined : proxy;
  }

  for(url: URL): Dispatcher {
    const uri = this.proxyFor(url)?.href ?? '';
    let agent = this.#agents.get(uri);
    if (!agent) {
      const tls = { ca: this.ca };
      // A proxy is always asked for a tunnel, so that it cannot rewrite the request.
      agent = uri
        ? new ProxyAgent({ uri, requestTls: tls, proxyTls: tls })
        : new Agent({ connect: connectorFor({ ...tls, lookup: this.#lookup }) });
      this.#agents.set(uri, agent);
    }
    return agent;
  }

  async destroy(): Promise<void> {
    await Promise.all([...this.#agents.values()].map((agent) => agent.destroy()));
  }
}

/** Left alone, undici takes the TLS name from the Host header. It must be the URL's, whatever a probe sends. */
function connectorFor(options: buildConnector.BuildOptions): buildConnector.connector {
  const connect = buildConnector(options);
  return (target, callback) => connect({ ...target, servername: undefined }, callback);
}
