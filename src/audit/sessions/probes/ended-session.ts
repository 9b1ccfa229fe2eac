import { setTimeout as sleep } from 'node:timers/promises';
import { isSuccess } from '../../../client/exchange.js';
import { notApplicable } from '../../../findings/check.js';
import type { Endpoint } from '../../endpoint.js';
import { evidenceOf, type Observation } from '../../observation.js';
import { Inconclusive, type Probe } from '../../probe.js';
import { deleteSession } from './intrusion.js';
import { channelOf, requireMeaningfulIds, requireSessions, unknownId } from './session.js';

export interface EndedFacts {
  /** Unset on HTTP+SSE, where closing the stream ends the session. */
  deletion?: Observation;
  after: Observation;
  stillServed: boolean;
  ignoresIds: boolean;
}

export const endedSession: Probe<EndedFacts> = {
  stage: 'session',
  async run(endpoint) {
    requireSessions(endpoint);
    if (endpoint.mode.transport === 'sse') return afterClosing(endpoint);
    const { ignoresIds } = await endpoint.gather(unknownId);
    const session = await endpoint.take();
    await endpoint.control(session);
    const { deletion, after } = await deleteSession(endpoint, session, session.identity);
    if (isSuccess(deletion.exchange.status) || !after.served)
      return { deletion, after, stillServed: after.served, ignoresIds };
    throw new Inconclusive(
      notApplicable(
        `The server does not let clients end sessions (${deletion.outcome}).`,
        evidenceOf(deletion),
      ),
    );
  },
};

async function afterClosing(endpoint: Endpoint): Promise<EndedFacts> {
  await requireMeaningfulIds(endpoint);
  const session = await endpoint.take();
  channelOf(session).abandon();
  // The server learns of a closed stream a little later.
  for (let pause = endpoint.settleMs; ; pause *= 4) {
    await sleep(pause);
    const after = await endpoint.attempt(
      session,
      'The owner closes the stream, and then posts to its endpoint',
    );
    const stillServed = isSuccess(after.exchange.status) && !after.exchange.response?.error;
    if (!stillServed) await endpoint.control(await endpoint.session());
    if (!stillServed || 4 * pause > endpoint.patienceMs) return { after, stillServed, ignoresIds: false };
  }
}
