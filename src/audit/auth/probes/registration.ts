import { endpointOf } from '../../../auth/discovery.js';
import type { Evidence } from '../../../findings/evidence.js';
import { FOREIGN_HOST } from '../../http/probes/variants.js';
import type { Probe } from '../../probe.js';
import { authorization, probeClientName } from './authorization.js';
import { type Authority, requireAuthority } from './discovery.js';
import { Peer } from './peer.js';

export interface RegistrationFacts {
  authority: Authority;
  /** Unset if the server registers no clients, or the audit may not. */
  tries?: { kind: 'script' | 'cleartext'; status: number; accepted: boolean; evidence: Evidence }[];
  /** A proper client was registered, so a refusal was due to the redirect URI. */
  controlled?: boolean;
}

/** The script does nothing, and the host cannot exist. */
const UNSAFE_URIS = {
  script: `javascript://${FOREIGN_HOST}/callback`,
  cleartext: `http://${FOREIGN_HOST}/callback`,
} as const;

export const unsafeRegistrations: Probe<RegistrationFacts> = {
  stage: 'auth',
  once: true,
  async run(endpoint) {
    const { run } = endpoint;
    const authority = await requireAuthority(endpoint);
    if (!run.options.register || authority.metadata.registration_endpoint === undefined) return { authority };
    const { registered: controlled } = await endpoint.gather(authorization);
    const url = endpointOf(authority.metadata, 'registration_endpoint');
    const tries: RegistrationFacts['tries'] = [];
    await Peer.use(run, authority.target, async (peer) => {
      for (const kind of ['script', 'cleartext'] as const) {
        const { client, reply, evidence } = await peer.register(
          url,
          probeClientName(),
          UNSAFE_URIS[kind],
          'web',
        );
        tries.push({ kind, status: reply.status, accepted: client?.redirectUri !== undefined, evidence });
      }
    });
    return { authority, tries, controlled };
  },
};
