import type { Arrival, Inbox } from '../../../client/inbox.js';
import type { TextEvidence } from '../../../findings/evidence.js';
import { allowedCalls, callTool } from '../../calls.js';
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
    const before = new Set([...first.inbox.arrivals, ...(second.inbox?.arrivals ?? [])]);
    const seen = { actor: 'owner', label: 'The second stream receives' } as const;
    const { request, strayed } = await sendAndWatch(endpoint, session, second.inbox, seen);
    requireUndisturbed(second, request);
    if (!request.served && !strayed) await endpoint.survives(session);
    const newsOn = (inbox: Inbox | undefined): Arrival | undefined =>
      inbox?.arrivals.find((arrival) => !before.has(arrival) && arrival.messages.length > 0);
    // Where replies go with their POST, only a tool can make the server choose a stream.
    for (const call of second.joined && !first.inbox.ended ? allowedCalls(endpoint) : []) {
      if (newsOn(first.inbox) || newsOn(second.inbox)) break;
      await callTool(endpoint, session, `The owner calls ${call.tool.name}`, call);
      await first.inbox.endsWithin(2 * endpoint.settleMs);
    }
    const pushed = second.joined ? newsOn(second.inbox) : undefined;
    return {
      first: first.get,
      second: second.get,
      joined: second.joined && !second.inbox?.ended,
      firstClosed: first.inbox.ended,
      firstStillFed: newsOn(first.inbox) !== undefined,
      strayed: strayed ?? (pushed && { kind: 'text', ...seen, text: pushed.data }),
      request,
    };
  },
};
