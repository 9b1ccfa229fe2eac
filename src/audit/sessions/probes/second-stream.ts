import type { TextEvidence } from '../../../findings/evidence.js';
import type { Observation } from '../../observation.js';
import type { Probe } from '../../probe.js';
import { requireSessions } from './session.js';
import { listen, requireStream, requireUndisturbed, sendAndWatch } from './streams.js';

export interface SecondStreamFacts {
  first: Observation | undefined;
  second: Observation;
  /** The second GET became another stream of the same session. */
  joined: boolean;
  firstClosed: boolean;
  /** Whether any message reached the first stream after the second had opened. */
  firstStillFed: boolean;
  /** A message that reached the second stream. */
  strayed: TextEvidence | undefined;
  request: Observation;
}

export const secondStream: Probe<SecondStreamFacts> = {
  stage: 'session',
  async run(endpoint) {
    requireSessions(endpoint);
    const session = await endpoint.take();
    const first = await requireStream(endpoint, session);
    const second = await listen(endpoint, session, 'A second GET with the same session id');
    const before = new Set(first.inbox.arrivals);
    const greeting = new Set(second.inbox?.arrivals);
    const seen = { actor: 'owner', label: 'The second stream receives' } as const;
    const { request, strayed } = await sendAndWatch(endpoint, session, second.inbox, seen);
    requireUndisturbed(second, request);
    if (!request.served && !strayed) await endpoint.survives(session);
    const pushed = second.joined
      ? second.inbox?.arrivals.find((arrival) => !greeting.has(arrival) && arrival.messages.length > 0)
      : undefined;
    return {
      first: first.get,
      second: second.get,
      joined: second.joined,
      firstClosed: first.inbox.ended,
      firstStillFed: first.inbox.arrivals.some(
        (arrival) => !before.has(arrival) && arrival.messages.length > 0,
      ),
      strayed: strayed ?? (pushed && { kind: 'text', ...seen, text: pushed.data }),
      request,
    };
  },
};
