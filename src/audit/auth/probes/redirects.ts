import type { Ask } from '../../../auth/login/requests.js';
import type { Evidence } from '../../../findings/evidence.js';
import { FOREIGN_HOST } from '../../http/probes/variants.js';
import { type Journey, travel } from './journey.js';
import type { Peer } from './peer.js';
import { UNSUPPORTED_TYPE } from './pkce.js';

export interface RedirectTry {
  uri: string;
  leavesHost: boolean;
  /** `redirected`: the server sent the browser there. `proceeded`: it went on as for the registered URI. */
  result: 'redirected' | 'proceeded' | 'refused';
  evidence: Evidence[];
}

/** What checks by prefix, host or pattern let through. The port stays: on loopback it may vary (RFC 8252). */
function variantsOf(registered: URL): string[] {
  const { protocol, host, hostname, pathname, search } = registered;
  return [
    `https://${FOREIGN_HOST}${pathname}`,
    `${protocol}//${hostname}.${FOREIGN_HOST}${pathname}`,
    `${protocol}//${host}@${FOREIGN_HOST}${pathname}`,
    `${protocol}//${host}${pathname.replace(/\/$/, '')}/bulwark-probe${search}`,
    `${registered.href}${search ? '&' : '?'}bulwark=probe`,
  ];
}

export async function tryRedirects(peer: Peer, ask: Ask, control: Journey): Promise<RedirectTry[]> {
  const registered = new URL(ask.client.redirectUri ?? '');
  const tries: RedirectTry[] = [];
  for (const uri of variantsOf(registered)) {
    const journey = await travel(peer, ask, `A request names the redirect URI ${uri}`, { redirect_uri: uri });
    const proceeded = journey.end !== 'returned' && journey.shape === control.shape;
    // An error is sent only to a URI that the server accepts (OAuth 2.1 section 4.1.2.1), and needs no sign-in.
    const provoked = proceeded
      ? await travel(peer, ask, 'The same request, with an error in it', {
          redirect_uri: uri,
          ...UNSUPPORTED_TYPE,
        })
      : undefined;
    const witness = [journey, provoked].find((each) => each?.end === 'returned');
    tries.push({
      uri,
      leavesHost: URL.parse(uri)?.hostname !== registered.hostname,
      result: witness ? 'redirected' : proceeded ? 'proceeded' : 'refused',
      evidence: (witness ?? journey).evidence,
    });
  }
  return tries;
}
