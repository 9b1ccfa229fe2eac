import type { Connection } from '../../../client/connection.js';
import { notApplicable, skipped, type Verdict } from '../../../findings/check.js';
import type { Endpoint } from '../../endpoint.js';
import type { Observation } from '../../observation.js';
import { DEFAULT_MAX_SESSIONS } from '../../options.js';
import { verdictOf } from '../../probe.js';
import { idle } from './expiry.js';
import type { Flood, Limit } from './flood.js';

/** How many more sessions the owner asks for once the second user has come in. */
const PRESSURE = 8;

export interface NeighbourFacts {
  /** The second user's new session, opened while the owner is at the limit. */
  opening: Observation;
  /** Its request, after the owner has asked for more. Unset if it could not be opened. */
  newcomer?: Observation;
  /** A request in the session that the second user had opened before the flood. */
  resident: Observation;
}

type Visit = (flood: Flood, limit: Limit) => Promise<NeighbourFacts | Verdict>;

/** Gives the second user a session before the flood. The result visits that user once the owner is at the limit. */
export async function watchNeighbour(endpoint: Endpoint): Promise<Visit> {
  try {
    const visit = await moveIn(endpoint);
    return (flood, limit) => visit(flood, limit).catch(verdictOf);
  } catch (error) {
    const verdict = verdictOf(error);
    return async () => verdict;
  }
}

async function moveIn(endpoint: Endpoint): Promise<Visit> {
  const { run } = endpoint;
  const other = run.identity('other');
  const earlier = await endpoint.open(other);
  await endpoint.control(earlier);
  const since = Date.now();
  return async (flood, limit) => {
    run.assertRunning();
    if (limit.kind === 'none')
      return skipped(
        'The owner reached no cap.',
        'Raise --max-sessions above the cap, once the server has one.',
      );
    if (limit.kind === 'eviction' && limit.kept === 0)
      return notApplicable('The server keeps no abandoned session, so they fill nothing.');
    const idleMs = Date.now() - since;
    // A 429 is a refusal like any other here, so these go round the halt.
    const newcomer = endpoint.dial(other);
    const use = async (label: string, connection: Connection): Promise<Observation> =>
      run.record(label, other, await connection.request(endpoint.harmlessMethod));
    try {
      // First, because the user's own new session might push this one out.
      const resident = await use(
        'The second user comes back to a session from before the flood',
        earlier.connection,
      );
      const opening = run.record(
        'The second user opens a session while the owner is at the limit',
        other,
        await newcomer.handshake(),
      );
      run.redactor.add(newcomer.http?.sessionId ?? '');
      await flood.growTo(
        Math.min(flood.sessions.length + PRESSURE, run.options.maxSessions ?? DEFAULT_MAX_SESSIONS),
      );
      const facts: NeighbourFacts = {
        opening,
        newcomer: newcomer.revision
          ? await use('The second user uses it, after the owner has asked for more', newcomer)
          : undefined,
        resident,
      };
      if (facts.newcomer?.served && !facts.resident.served) {
        // An idle timeout would have ended that session too, so let the new one lie as long.
        await idle(endpoint, idleMs);
        if (!(await use('The second user comes back to the new session', newcomer)).served) {
          return skipped(
            'Sessions expire sooner than the probe can fill the table.',
            'Lengthen the idle timeout on the staging server.',
          );
        }
      }
      return facts;
    } finally {
      await newcomer.close();
    }
  };
}
