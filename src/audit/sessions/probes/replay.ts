import type { HttpExchange } from '../../../client/http-client.js';
import type { Arrival } from '../../../client/inbox.js';
import { notApplicable } from '../../../findings/check.js';
import { HEADER } from '../../../protocol/revisions.js';
import { allowedCalls, callTool } from '../../calls.js';
import type { Endpoint } from '../../endpoint.js';
import type { Observation } from '../../observation.js';
import { Inconclusive, type Probe } from '../../probe.js';
import { channelOf, requireSessions } from './session.js';
import { listen, requireStream } from './streams.js';

export interface Resumption {
  stream: 'POST' | 'GET';
  /** Another session's GET with one of the owner's event ids. */
  attempt: Observation;
  /** The owner's later event, if that GET received it. */
  replayed: string | undefined;
}

export interface ReplayFacts {
  resumptions: Resumption[];
  /** The server has a GET stream, and too little came on it to try. */
  getUntried: boolean;
  /** Events came, and none had an id. */
  noIds: boolean;
}

export const replay: Probe<ReplayFacts> = {
  stage: 'call',
  async run(endpoint) {
    requireSessions(endpoint);
    if (endpoint.mode.transport === 'sse')
      throw new Inconclusive(notApplicable('HTTP+SSE has no resumption.'));
    const owner = await endpoint.take();
    const { inbox } = await requireStream(endpoint, owner);
    const posted: Arrival[] = [];
    const keep = ({ exchange }: Observation): number =>
      posted.push(...((exchange as HttpExchange).isStream ? (exchange as HttpExchange).inbox.arrivals : []));
    keep(await endpoint.control(owner));
    keep(await endpoint.control(owner));
    // Only a tool can make the server speak on the GET stream, and a replay needs two events.
    for (const call of allowedCalls(endpoint)) {
      for (let round = 0; round < 2 && withIds(inbox.arrivals).length < 2; round++) {
        const before = inbox.arrivals.length;
        await callTool(endpoint, owner, `The owner calls ${call.tool.name}`, call);
        await inbox.endsWithin(endpoint.settleMs);
        if (inbox.arrivals.length === before) break;
      }
    }
    const events = { POST: withIds(posted), GET: withIds(inbox.arrivals) };
    // Some servers resume only a stream that nobody holds.
    channelOf(owner).abandon();
    const resumptions: Resumption[] = [];
    for (const stream of ['POST', 'GET'] as const) {
      if (events[stream].length > 1)
        resumptions.push({ stream, ...(await resumeElsewhere(endpoint, events[stream])) });
    }
    const seen = [...posted, ...inbox.arrivals];
    return {
      resumptions,
      getUntried: events.GET.length < 2,
      noIds: seen.length > 0 && withIds(seen).length === 0,
    };
  },
};

function withIds(arrivals: readonly Arrival[]): Arrival[] {
  return arrivals.filter(({ eventId }) => eventId);
}

async function resumeElsewhere(
  endpoint: Endpoint,
  [first, ...later]: Arrival[],
): Promise<Omit<Resumption, 'stream'>> {
  const { run } = endpoint;
  const session = await endpoint.open(run.identities.other ?? run.identities.owner);
  const lastEventId = first?.eventId ?? '';
  for (const { eventId = '' } of [{ eventId: lastEventId }, ...later])
    run.redactor.add(eventId, '[event id]');
  const label = "Another session resumes from one of the owner's event ids";
  const { get } = await listen(endpoint, session, label, session.identity, {
    headers: { [HEADER.lastEventId]: lastEventId },
  });
  const { inbox, isStream } = get.exchange as HttpExchange;
  const ours = ({ data, eventId }: Arrival): string | undefined =>
    later.find(
      (event) =>
        event.messages.length > 0 &&
        event.data === data &&
        (event.eventId === eventId || event.messages.some((message) => 'id' in message)),
    )?.data;
  const replayed = isStream ? await inbox.wait(ours, 3 * endpoint.settleMs) : undefined;
  // A replay may hold strangers' events too.
  if (isStream && get.evidence.response) get.evidence.response.body = `[${inbox.arrivals.length} events]`;
  if (get.exchange.failure) await endpoint.control(session);
  await endpoint.close(session);
  return { attempt: get, replayed };
}
