import { lookup } from 'node:dns/promises';
import type { TLSSocket } from 'node:tls';
import { codeOf } from '../../../base/errors.js';
import { type AddressClass, classifyHost } from '../../../net/address.js';
import { connectRaw } from '../../../net/raw-socket.js';
import type { Endpoint } from '../../endpoint.js';
import { type Probe, requireHttp } from '../../probe.js';
import { requireDirect } from './direct.js';

export type TlsFacts =
  | { secure: false; place: AddressClass | undefined; sendsToken: boolean }
  /** `obsolete` is the version below TLS 1.2 that the server agreed to. */
  | { secure: true; obsolete: string | undefined; canOffer: boolean };

/** Where the endpoint's host is. Unknown for a name that only a proxy can resolve. */
export async function placeOf({ run }: Endpoint, url: URL): Promise<AddressClass | undefined> {
  const literal = classifyHost(url.hostname);
  if (literal || run.dialer.http.routes.proxyFor(url)) return literal;
  return classifyHost((await lookup(url.hostname)).address);
}

export const tls: Probe<TlsFacts> = {
  stage: 'request',
  once: true,
  async run(endpoint) {
    const { run } = endpoint;
    const url = requireHttp(endpoint);
    if (url.protocol === 'http:')
      return { secure: false, place: await placeOf(endpoint, url), sendsToken: !!run.identities.owner.token };
    requireDirect(endpoint);
    run.assertRunning();
    // Nothing is sent over this connection, so its certificate does not matter.
    const old = {
      minVersion: 'TLSv1',
      maxVersion: 'TLSv1.1',
      ciphers: 'DEFAULT@SECLEVEL=0',
      rejectUnauthorized: false,
    } as const;
    try {
      const socket = (await connectRaw(url, old, run.dialer.timeoutMs)) as TLSSocket;
      const obsolete = socket.getProtocol() ?? undefined;
      socket.destroy();
      return { secure: true, obsolete, canOffer: true };
    } catch (error) {
      await endpoint.control(await endpoint.session());
      return {
        secure: true,
        obsolete: undefined,
        canOffer: codeOf(error) !== 'ERR_SSL_NO_PROTOCOLS_AVAILABLE',
      };
    }
  },
};
