import { parseChallenge } from '../../../auth/challenge.js';
import { discoverIssuer, type Published } from '../../../auth/discovery.js';
import {
  findResourceMetadata,
  ownIssuer,
  pointerIn,
  scopeFor,
  stringsAt,
} from '../../../auth/login/locate.js';
import type { Ask } from '../../../auth/login/requests.js';
import type { Send } from '../../../auth/send.js';
import { canonicalResource } from '../../../auth/urls.js';
import { BulwarkError } from '../../../base/errors.js';
import type { JsonObject } from '../../../base/json.js';
import { clip } from '../../../base/visible.js';
import { notApplicable, skipped } from '../../../findings/check.js';
import type { Evidence } from '../../../findings/evidence.js';
import type { Endpoint } from '../../endpoint.js';
import type { Observation } from '../../observation.js';
import { Inconclusive, type Probe, requireHttp } from '../../probe.js';
import type { AuditRun } from '../../run.js';
import { findGate } from './gate.js';
import { Peer } from './peer.js';

/** Why a step of discovery ended, with the `code` of its `BulwarkError`. */
export interface Obstacle {
  code: string;
  message: string;
}

export interface DiscoveryFacts {
  target: URL;
  /** The newest that the server speaks. */
  revision: string;
  refusal?: Observation;
  challenge?: Map<string, string>;
  /** Where the challenge says that the metadata is. */
  pointer?: URL;
  resource?: Published;
  /** The first that the server names, which is the one that clients use. */
  issuer?: string;
  metadata?: JsonObject;
  obstacle?: Obstacle;
  evidence: Evidence[];
}

/**
 * A server that wants a token on every path counts each look as a failure. After the first, the owner looks
 * ahead, and only what is there is asked for without a token.
 */
function metadataReader(peer: Peer, run: AuditRun, target: URL, evidence: Evidence[]): Send {
  let wary = run.authFailuresLeft <= 0;
  return async (request) => {
    const isTarget = URL.parse(request.url)?.origin === target.origin;
    const ahead =
      wary && isTarget
        ? await peer.ask('The owner looks for metadata', request, run.identities.owner)
        : undefined;
    const answer =
      ahead && ahead.reply.status >= 400 ? ahead : await peer.ask('A client looks for metadata', request);
    // A server that fails at everything has not shown that it lacks metadata.
    const [endpoint] = run.endpoints;
    if (answer.reply.status >= 500) await endpoint?.control(await endpoint.session());
    wary ||= answer.reply.status === 401 || answer.reply.status === 403;
    evidence.push(answer.evidence);
    return answer.reply;
  };
}

/** Follows the way by which a client finds out where to get a token. */
export const discovery: Probe<DiscoveryFacts> = {
  stage: 'auth',
  once: true,
  async run(endpoint) {
    const { run } = endpoint;
    const target = requireHttp(endpoint);
    const refusal = (await findGate(run))?.refusal;
    const challenge = parseChallenge(refusal?.exchange.headers['www-authenticate'] ?? '');
    const revision =
      run.endpoints
        .map((each) => each.revision)
        .sort()
        .at(-1) ?? '';
    const pointer = pointerIn(challenge, target);
    const facts: DiscoveryFacts = { target, revision, refusal, challenge, pointer, evidence: [] };
    if (!refusal && !run.identities.owner.token)
      throw new Inconclusive(notApplicable('The server asks for no token.'));
    await Peer.use(run, target, async (peer) => {
      const send = metadataReader(peer, run, target, facts.evidence);
      try {
        // Behind a proxy a server points to its public name. That host is not the target, so the target is asked.
        const local =
          pointer && new URL(target.origin + pointer.pathname.replace(/^\/?/, '/') + pointer.search);
        facts.resource = await findResourceMetadata(send, target, local);
        facts.issuer = facts.resource
          ? stringsAt(facts.resource.document, 'authorization_servers')[0]
          : await ownIssuer(send, target);
        if (facts.issuer !== undefined && URL.canParse(facts.issuer))
          facts.metadata = await discoverIssuer(send, facts.issuer);
      } catch (error) {
        if (!(error instanceof BulwarkError)) throw error;
        facts.obstacle = { code: error.code, message: clip(error.message, 500) };
      }
    });
    const isBearer = /^Bearer /i.test(run.identities.owner.credentials.authorization ?? '');
    if (isBearer || facts.resource || facts.issuer || challenge) return facts;
    throw new Inconclusive(notApplicable('The server has a scheme of its own instead of OAuth.'));
  },
};

export interface Authority extends Omit<Ask, 'client'> {
  target: URL;
  revision: string;
  /** The request for the authorization server's metadata. */
  evidence: Evidence[];
}

/** The authorization server through which users sign in. */
export async function requireAuthority(endpoint: Endpoint): Promise<Authority> {
  const { target, revision, challenge, resource, issuer, metadata, obstacle, evidence } =
    await endpoint.gather(discovery);
  if (issuer === undefined && !obstacle && !challenge?.has('resource_metadata'))
    throw new Inconclusive(notApplicable('The server names no authorization server.'));
  if (!metadata)
    throw new Inconclusive(
      skipped("The authorization server's metadata could not be read.", 'See auth-metadata.'),
    );
  if (metadata.authorization_endpoint === undefined)
    throw new Inconclusive(
      notApplicable('The authorization server has no authorization endpoint, so no user signs in there.'),
    );
  return {
    target,
    revision,
    metadata,
    resource: String(resource?.document.resource ?? canonicalResource(target.origin + target.pathname)),
    scope: scopeFor(challenge, resource?.document),
    evidence: evidence.slice(-1),
  };
}
