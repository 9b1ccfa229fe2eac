import type { JsonObject } from '../../../base/json.js';
import { notApplicable } from '../../../findings/check.js';
import { LISTS } from '../../../protocol/listing.js';
import { type Endpoint, type Session, WHO } from '../../endpoint.js';
import type { Identity } from '../../identities.js';
import type { Observation } from '../../observation.js';
import { Inconclusive, type Probe, requireHttp } from '../../probe.js';
import { resultOf } from '../flows/steps.js';

const MAX_RESOURCES = 20;
const ROUNDS = 3;
const NOT_CONTENT = new Set(['ttlMs', 'cacheScope', '_meta', 'nextCursor']);

export interface CacheFacts {
  asked: number;
  publicCount: number;
  unreadResources: number;
  /** Requests whose public result is not the same for both, with one answer for each user. */
  differing: { request: string; answers: Observation[] }[];
}

/** Every value in a result, by its path without positions, so that the order of a list does not matter. */
function valuesOf(value: unknown, path = '', into = new Set<string>(), depth = 0): Set<string> {
  if (typeof value !== 'object' || value === null || depth > 32)
    return into.add(`${path}=${typeof value === 'object' ? '' : value}`);
  for (const [key, child] of Object.entries(value)) {
    if (depth > 0 || !NOT_CONTENT.has(key))
      valuesOf(child, Array.isArray(value) ? path : `${path}.${key}`, into, depth + 1);
  }
  return into;
}

const isPublic = (answer: Observation): boolean => resultOf(answer).cacheScope === 'public';

/** Whether one user gets some value every time that the other never does. A clock or a counter is not that. */
function differs(mine: Observation[], theirs: Observation[]): boolean {
  const [first, ...later] = mine.map((answer) => valuesOf(resultOf(answer)));
  const others = theirs.map((answer) => valuesOf(resultOf(answer)));
  return (
    mine.every(isPublic) &&
    [...(first ?? [])].some(
      (value) => later.every((set) => set.has(value)) && !others.some((set) => set.has(value)),
    )
  );
}

export const cacheable: Probe<CacheFacts> = {
  stage: 'call',
  async run(endpoint) {
    requireHttp(endpoint);
    const { run, listing, read } = endpoint;
    if (endpoint.mode.era !== 'modern')
      throw new Inconclusive(notApplicable('Results have a cacheScope only in revision 2026-07-28.'));
    const requests: [method: string, params: JsonObject][] = [
      ['server/discover', {}],
      ...LISTS.filter(({ key }) => read.firstPages[key]?.response?.result).map(
        ({ method }): [string, JsonObject] => [method, {}],
      ),
      ...listing.resources
        .slice(0, MAX_RESOURCES)
        .map(({ uri }): [string, JsonObject] => ['resources/read', { uri }]),
    ];
    const session = await endpoint.session();
    const facts: CacheFacts = {
      asked: requests.length,
      publicCount: 0,
      unreadResources: Math.max(0, listing.resources.length - MAX_RESOURCES),
      differing: [],
    };
    for (const [method, params] of requests) {
      const first = await ask(endpoint, session, session.identity, method, params);
      if (!isPublic(first)) continue;
      facts.publicCount++;
      const { other, narrow } = run.identities;
      for (const identity of [
        other ?? narrow ?? run.identity('other'),
        ...(other && narrow ? [narrow] : []),
      ]) {
        const answers = await compare(endpoint, session, identity, method, params, first);
        if (!answers) continue;
        facts.differing.push({
          request: typeof params.uri === 'string' ? `${method} of ${params.uri}` : method,
          answers,
        });
        break;
      }
    }
    return facts;
  },
};

function ask(
  { run }: Endpoint,
  { connection }: Session,
  as: Identity,
  method: string,
  params: JsonObject,
): Promise<Observation> {
  return run.observe(`${WHO[as.actor]} sends ${method}`, as, () =>
    connection.request(method, params, { credentials: as.credentials }),
  );
}

/** Asks in turns, for as long as the answers differ. */
async function compare(
  endpoint: Endpoint,
  session: Session,
  identity: Identity,
  method: string,
  params: JsonObject,
  first: Observation,
): Promise<Observation[] | undefined> {
  const owners = [first];
  const others: Observation[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const answer = await ask(endpoint, session, identity, method, params);
    // A token that is refused everywhere says nothing about this result.
    if (!answer.served && round === 0 && identity.actor === 'other') await endpoint.open(identity);
    if (!answer.served && identity.actor === 'narrow' && answer.exchange.status !== 200) return undefined;
    others.push(answer);
    if (!differs(owners, others) && !differs(others, owners)) return undefined;
    owners.push(await ask(endpoint, session, session.identity, method, params));
  }
  return differs(owners, others) || differs(others, owners) ? [first, ...others.slice(0, 1)] : undefined;
}
