import { type Ask, authorizationRequest } from '../../../auth/login/requests.js';
import { locationOf, type OAuthReply } from '../../../auth/send.js';
import type { Evidence } from '../../../findings/evidence.js';
import type { Peer } from './peer.js';

/** Where an authorization request takes a browser in which nobody is signed in, and nothing is clicked. */
export interface Journey {
  /** `returned`: to the redirect URI of the request. `forwarded`: to another site, which is not contacted. */
  end: 'returned' | 'forwarded' | 'page' | 'refused';
  location?: URL;
  /** The code that a `returned` journey brought. */
  code?: string;
  verifier: string;
  reply: OAuthReply;
  /** Equal for two journeys that the server treated alike. */
  shape: string;
  evidence: Evidence[];
}

const MAX_HOPS = 6;

function leadsTo(location: URL, redirectUri: string | undefined): boolean {
  const uri = URL.parse(redirectUri ?? '');
  if (uri?.protocol !== location.protocol || uri.host !== location.host || uri.pathname !== location.pathname)
    return false;
  return [...uri.searchParams.keys()].every((name) => location.searchParams.has(name));
}

/** Sends an authorization request with `changes`, and follows it within the authorization server. */
export async function travel(
  peer: Peer,
  ask: Ask,
  label: string,
  changes: Record<string, string | undefined> = {},
): Promise<Journey> {
  const { url: start, verifier } = await authorizationRequest(ask, changes);
  const cookies = new Map<string, string>();
  const evidence: Evidence[] = [];
  for (let url = start, hops = 1; ; hops++) {
    const cookie = [...cookies.values()].join('; ');
    const answer = await peer.ask(hops === 1 ? label : 'The browser follows the redirect', {
      url,
      headers: { accept: 'text/html', ...(cookie && { cookie }) },
    });
    const { reply } = answer;
    evidence.push(answer.evidence);
    for (const line of [reply.headers['set-cookie'] ?? []].flat())
      cookies.set(line.split('=')[0] ?? '', line.split(';')[0] ?? '');
    const location = locationOf(reply, url);
    const returned = location && leadsTo(location, changes.redirect_uri ?? ask.client.redirectUri);
    const inside = !returned && location?.origin === new URL(start).origin;
    if (inside && hops < MAX_HOPS) {
      url = location.href;
      continue;
    }
    const end = returned
      ? 'returned'
      : location && !inside
        ? 'forwarded'
        : reply.status < 300
          ? 'page'
          : 'refused';
    const code = (returned && location.searchParams.get('code')) || undefined;
    // Some servers show an error with status 200, so a page is also told by its title and its form.
    const page = end === 'page' && [/<title>([^<]{0,200})/i.exec(reply.text)?.[1], /<form/i.test(reply.text)];
    const shape = JSON.stringify([
      end,
      hops,
      location?.host,
      code !== undefined,
      location?.searchParams.has('error'),
      page,
    ]);
    return { end, location, code, verifier, reply, shape, evidence };
  }
}
