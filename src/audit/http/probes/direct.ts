import { skipped } from '../../../findings/check.js';
import type { Endpoint } from '../../endpoint.js';
import { Inconclusive, requireHttp } from '../../probe.js';

/** The endpoint's URL, for a probe that needs the server's own socket. */
export function requireDirect(endpoint: Endpoint): URL {
  const url = requireHttp(endpoint);
  if (!endpoint.run.dialer.http.routes.proxyFor(url)) return url;
  throw new Inconclusive(skipped('The server is reached through a proxy.', 'Add its host to NO_PROXY.'));
}
