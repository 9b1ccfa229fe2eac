import { isSuccess } from '../../../client/exchange.js';
import { errored, notApplicable, skipped } from '../../../findings/check.js';
import type { TextEvidence } from '../../../findings/evidence.js';
import { ERROR_CODE } from '../../../protocol/jsonrpc.js';
import type { Endpoint, Session } from '../../endpoint.js';
import { evidenceOf, type Observation } from '../../observation.js';
import { Inconclusive, type Probe, requireHttp } from '../../probe.js';
import { channelOf } from './session.js';
import { sendAndWatch } from './streams.js';

export interface CrosstalkFacts {
  /** The older session's request, once the newer one was open. Unset without sessions. */
  older?: Observation;
  /** Its reply, as the newer session saw it. */
  strayed?: TextEvidence;
  /** The newer session's request. */
  newer?: Observation;
  /** Two requests at once with the same JSON-RPC id, if they did not each get their own reply. */
  crossed?: Observation[];
}

const ROUNDS = 2;

/** The server took the request, or left it waiting, and sent no reply. */
export function isUnanswered({ exchange: { status, response, failure } }: Observation): boolean {
  return !response && (isSuccess(status) || failure?.kind === 'timeout');
}

export const crosstalk: Probe<CrosstalkFacts> = {
  stage: 'session',
  async run(endpoint) {
    requireHttp(endpoint);
    const first = await endpoint.take();
    if (!endpoint.hasSessions) {
      const crossed = await sameIdAtOnce(endpoint, first, first);
      if (crossed) return { crossed };
      throw new Inconclusive(notApplicable('The server has no sessions.'));
    }
    await endpoint.control(first);
    const { owner, other } = endpoint.run.identities;
    const second = await openBeside(endpoint, first, other ?? owner);
    const seen = { actor: second.identity.actor, label: 'The reply arrives in the newer session' };
    const { request: older, strayed } = await sendAndWatch(
      endpoint,
      first,
      channelOf(second).stream?.inbox,
      seen,
    );
    const newer = await endpoint.control(second);
    if (older.served && !strayed)
      return { older, newer, crossed: await sameIdAtOnce(endpoint, first, second) };
    // Silence is the evidence here, so rule out a server that was only slow for a moment.
    const isSilent = !strayed && isUnanswered(older);
    const again = isSilent
      ? await endpoint.attempt(first, older.evidence.label, { timeoutMs: endpoint.patienceMs })
      : older;
    return { older: again, strayed, newer };
  },
};

async function openBeside(
  endpoint: Endpoint,
  first: Session,
  identity: Session['identity'],
): Promise<Session> {
  const { session, opening } = await endpoint.tryOpen(identity, { label: 'A second session is opened' });
  if (session) return session;
  await endpoint.control(first);
  const message = `The server refused a second session while one was open (${opening.outcome}).`;
  if (opening.exchange.status === 401) throw new Inconclusive(errored(message, evidenceOf(opening)));
  throw new Inconclusive(skipped(message, 'Let it serve two sessions at once.', evidenceOf(opening)));
}

/** A server that routes replies by JSON-RPC id alone mixes up clients that count alike. */
async function sameIdAtOnce(
  endpoint: Endpoint,
  first: Session,
  second: Session,
): Promise<Observation[] | undefined> {
  for (let round = 0; round < ROUNDS; round++) {
    // One is served and one is refused, so their replies cannot be mistaken for each other.
    const listing = first.connection.compose(endpoint.harmlessMethod);
    const absent = { ...second.connection.compose('bulwark/absent'), id: listing.id };
    const options = { timeoutMs: endpoint.patienceMs };
    const pair = await Promise.all([
      endpoint.run.observe('One client asks for a list', first.identity, () =>
        first.connection.channel.send(listing, options),
      ),
      endpoint.run.observe(
        'At the same time, another sends an unknown method with the same id',
        second.identity,
        () => second.connection.channel.send(absent, options),
      ),
    ]);
    const [listed, unknown] = pair.map(({ exchange }) => exchange.response);
    const tookError = listed?.error?.code === ERROR_CODE.methodNotFound;
    const tookList = Object.keys(unknown?.result ?? {}).some((key) => Array.isArray(unknown?.result?.[key]));
    if (tookError || tookList) return pair;
  }
  return undefined;
}
