import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { BulwarkError, messageOf } from '../../base/errors.js';
import { bareHost, classifyHost } from '../../net/address.js';

export interface Callback {
  redirectUri: string;
  /** The query of the redirect that carries this `state`. Requests with any other are turned away. */
  next(state: string, signal: AbortSignal): Promise<URLSearchParams>;
  close(): void;
}

/** Listens on loopback for the browser's return (RFC 8252 section 7.3). Without a URI, on a free port. */
export async function listenForCallback(redirectUri?: string): Promise<Callback> {
  const url = URL.parse(redirectUri ?? 'http://127.0.0.1:0/callback');
  if (url?.protocol !== 'http:' || classifyHost(url.hostname) !== 'loopback') {
    throw new BulwarkError(
      'login-redirect',
      'To sign in, the redirect URI must be an http:// URL on loopback.',
      {
        nextStep: 'Register one such as http://127.0.0.1:8765/callback for the client.',
      },
    );
  }
  const arrivals = new EventEmitter();
  const server = createServer((request, response) => {
    const arrived = URL.parse(request.url ?? '', url.href);
    const event = `state ${arrived?.searchParams.get('state')}`;
    const awaited = arrived?.pathname === url.pathname && arrivals.listenerCount(event) > 0;
    response.writeHead(awaited ? 200 : 404, { 'content-type': 'text/plain', connection: 'close' });
    response.end(
      awaited ? 'mcp-bulwark has the answer. You can close this tab.' : 'No such sign-in is under way.',
    );
    if (awaited) response.once('close', () => arrivals.emit(event, arrived.searchParams));
  });
  try {
    await once(server.listen(Number(url.port || 80), bareHost(url.hostname)), 'listening');
  } catch (cause) {
    throw new BulwarkError('login-redirect', `Cannot listen on ${url.host}: ${messageOf(cause)}.`, { cause });
  }
  url.port = String((server.address() as AddressInfo).port);
  return {
    redirectUri: redirectUri ?? url.href,
    next: async (state, signal) => (await once(arrivals, `state ${state}`, { signal }))[0],
    close() {
      server.close().closeAllConnections();
    },
  };
}
