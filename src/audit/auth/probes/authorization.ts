import { randomBytes } from 'node:crypto';
import { endpointOf } from '../../../auth/discovery.js';
import type { OAuthClient } from '../../../auth/login/registration.js';
import { refusalIn } from '../../../auth/send.js';
import { errored, skipped, type Verdict } from '../../../findings/check.js';
import type { Probe } from '../../probe.js';
import type { AuthOptions } from '../options.js';
import { type Authority, requireAuthority } from './discovery.js';
import { type Journey, travel } from './journey.js';
import { Peer } from './peer.js';
import { type PkceFacts, tryPkce } from './pkce.js';
import { type RedirectTry, tryRedirects } from './redirects.js';

interface Subject {
  client: OAuthClient;
  /** Set for a client that the audit has just registered, and that nobody has approved. */
  name?: string;
}

export interface Trial extends Subject {
  /** The client's first, proper request. */
  control: Journey;
  pkce: PkceFacts;
  redirects: RedirectTry[];
}

export interface AuthorizationFacts {
  authority: Authority;
  /** The audit registered a client with a proper redirect URI. */
  registered: boolean;
  /** Or the verdict that says why there was none. */
  trial: Trial | Verdict;
}

/** Nothing listens there, and the audit never follows a redirect to it. */
const PROBE_REDIRECT_URI = 'http://127.0.0.1:49151/callback';

export function probeClientName(): string {
  return `mcp-bulwark-audit-${randomBytes(4).toString('hex')}`;
}

async function chooseClient(
  peer: Peer,
  { metadata }: Authority,
  { register, client }: AuthOptions,
): Promise<Subject | Verdict> {
  const known = 'Pass --client-id and --redirect-uri of a registered client.';
  const given = client?.redirectUri === undefined ? undefined : { client };
  const needed = 'The check needs a client of the authorization server.';
  if (metadata.registration_endpoint === undefined) return given ?? skipped(needed, known);
  if (!register) return given ?? skipped(needed, `${known} Or add --register, which creates one.`);
  const name = probeClientName();
  const answer = await peer.register(
    endpointOf(metadata, 'registration_endpoint'),
    name,
    PROBE_REDIRECT_URI,
    'native',
  );
  if (answer.client?.redirectUri) return { client: answer.client, name };
  return (
    given ??
    skipped(`The audit could not register a client (${refusalIn(answer.reply)}).`, known, {
      evidence: [answer.evidence],
    })
  );
}

/** One client's requests to the authorization server. The checks share it, so that only one is registered. */
export const authorization: Probe<AuthorizationFacts> = {
  stage: 'auth',
  once: true,
  async run(endpoint) {
    const { run } = endpoint;
    const authority = await requireAuthority(endpoint);
    let registered = false;
    const trial = await Peer.use(run, authority.target, async (peer): Promise<Trial | Verdict> => {
      const subject = await chooseClient(peer, authority, run.options);
      if ('outcome' in subject) return subject;
      registered = subject.name !== undefined;
      const ask = { ...authority, client: subject.client };
      run.redactor.add(subject.client.secret ?? '');
      const control = await travel(peer, ask, 'The client sends a proper authorization request');
      if (control.end === 'refused' || (control.end === 'returned' && !control.code)) {
        const message =
          'The authorization server refused a proper request too. Check the client and its redirect URI.';
        return errored(message, { evidence: control.evidence });
      }
      return {
        ...subject,
        control,
        pkce: await tryPkce(peer, ask, control),
        redirects: await tryRedirects(peer, ask, control),
      };
    });
    return { authority, registered, trial };
  },
};
