import type { SendOptions } from '../../../client/channel.js';
import { errored } from '../../../findings/check.js';
import { classifyHost } from '../../../net/address.js';
import type { Endpoint } from '../../endpoint.js';
import { evidenceOf, type Observation } from '../../observation.js';
import { Inconclusive } from '../../probe.js';

/** A name that can never be registered (RFC 6761). It is only ever written in headers. */
export const FOREIGN_HOST = 'bulwark-probe.invalid';

export interface Variant extends SendOptions {
  /** What differs from the ordinary request, as a phrase: "Origin: null". */
  change: string;
}

/** What a web page could do with a request that the server takes. */
export interface Exposure {
  /** The audit needed no credentials, so a page needs none either. */
  open: boolean;
  loopback: boolean;
  tls: boolean;
}

export interface VariantFacts {
  tried: { change: string; observation: Observation }[];
  /** The first variant that the server served. Without one there is a `control`. */
  served?: { change: string; observation: Observation };
  control?: Observation;
  exposure: Exposure;
}

export function exposureOf({ run }: Endpoint, url: URL): Exposure {
  return {
    open: !run.identities.owner.token,
    loopback: classifyHost(url.hostname) === 'loopback',
    tls: url.protocol === 'https:',
  };
}

/** Sends the owner's ordinary request with one thing changed, for each variant until one is served. */
export async function tryVariants(
  endpoint: Endpoint,
  url: URL,
  variants: Iterable<Variant>,
): Promise<VariantFacts> {
  const session = await endpoint.session();
  const facts: VariantFacts = { tried: [], exposure: exposureOf(endpoint, url) };
  for (const { change, ...options } of variants) {
    const observation = await endpoint.attempt(session, `The owner's request with ${change}`, options);
    facts.tried.push({ change, observation });
    if (observation.served) return { ...facts, served: { change, observation } };
    const { failure } = observation.exchange;
    if (failure?.kind === 'unreachable' || failure?.kind === 'certificate') {
      await endpoint.control(session);
      throw new Inconclusive(
        errored(`The probe never reached the server: ${failure.message}.`, evidenceOf(observation)),
      );
    }
    // The server may have died of it, or may leave every further variant unanswered too.
    if (failure?.kind === 'reset') await endpoint.control(session);
    else if (failure) break;
  }
  return { ...facts, control: await endpoint.control(session) };
}

/** How the variants were refused: "HTTP 403". */
export function refusalsOf({ tried }: VariantFacts): string {
  return [...new Set(tried.map(({ observation }) => observation.outcome))].join(', ');
}
