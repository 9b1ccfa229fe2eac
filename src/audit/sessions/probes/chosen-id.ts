import type { Observation } from '../../observation.js';
import type { Probe } from '../../probe.js';
import { channelOf, madeUpId, requireSessions, type UnknownIdFacts, unknownId } from './session.js';
import { listen } from './streams.js';

export interface ChosenIdFacts extends UnknownIdFacts {
  opening: Observation;
  /** The server opened a session under the id that the client proposed. */
  adopted: boolean;
}

export const chosenId: Probe<ChosenIdFacts> = {
  stage: 'session',
  async run(endpoint) {
    requireSessions(endpoint);
    const facts = await endpoint.gather(unknownId);
    const label = 'The owner opens a session with an id of their own choosing';
    const known = await endpoint.take();
    const sessionId = madeUpId(known);
    if (endpoint.mode.transport === 'sse') {
      const { get, joined } = await listen(endpoint, known, label, known.identity, { sessionId });
      if (get.exchange.failure) await endpoint.control(known);
      return { ...facts, opening: get, adopted: joined };
    }
    await endpoint.close(known);
    const { session, opening } = await endpoint.tryOpen(known.identity, { label, sessionId });
    if (!session) {
      await endpoint.session();
      return { ...facts, opening, adopted: false };
    }
    const channel = channelOf(session);
    if (channel.sessionId === sessionId) return { ...facts, opening, adopted: true };
    // The reply may name no id, or another, while the chosen one works all the same.
    const { served } = await endpoint.attempt(session, 'The owner uses the chosen id', { sessionId });
    if (served) await channel.terminate({ sessionId });
    return { ...facts, opening, adopted: served && !facts.unknown.served };
  },
};
