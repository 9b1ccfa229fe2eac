import { isSuccess } from '../../../client/exchange.js';
import type { HttpExchange } from '../../../client/http-client.js';
import type { Arrival } from '../../../client/inbox.js';
import { notApplicable } from '../../../findings/check.js';
import { HEADER } from '../../../protocol/revisions.js';
import { allowedCalls, callTool } from '../../calls.js';
import type { Endpoint } from '../../endpoint.js';
import type { Observation } from '../../observation.js';
import { Inconclusive, ignoreInconclusive, type Probe } from '../../probe.js';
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
  /** Those that could have shown a replay, or that were refused outright. */
  resumptions: Resumption[];
  /** The kinds of stream on which too little came to try. */
  untried: Resumption['stream'][];
  /** No event had an id, and no silent stream could still bring one. */
  noIds: boolean;
}

export const replay: Probe<ReplayFacts> = {
  stage: 'call',
  async run(endpoint) {
    requireSessions(endpoint);
    if (endpoint.mode.transport === 'sse')
      throw new Inconclusive(notApplicable('HTTP+SSE has no resumption.'));
    const { posts, get } = await collectEvents(endpoint);
    // A store replays what came later on one stream, so the best start is a stream with several events.
    const start = posts.findIndex((events) => withIds(events).length > 1);
    const kinds = [
      {
        stream: 'POST',
        events: withIds(posts.slice(Math.max(0, start)).flat()),
        enough: start >= 0,
        exists: withIds(posts.flat()).length > 0,
      },
      {
        stream: 'GET',
        events: withIds(get ?? []),
        enough: withIds(get ?? []).length > 1,
        exists: get !== undefined,
      },
    ] as const;
    const seen = [...posts.flat(), ...(get ?? [])];
    const facts: ReplayFacts = {
      resumptions: [],
      untried: [],
      noIds: withIds(seen).length === 0 && (seen.length > 0 || !get),
    };
    for (const { stream, events, enough, exists } of kinds) {
      const tried = events.length > 0 ? await resumeElsewhere(endpoint, events) : undefined;
      if (tried && (enough || tried.replayed || !isSuccess(tried.attempt.exchange.status ?? 200)))
        facts.resumptions.push({ stream, ...tried });
      else if (exists) facts.untried.push(stream);
    }
    return facts;
  },
};

/** The events of each reply stream of the owner's, and those of the GET stream if there is one. */
async function collectEvents(
  endpoint: Endpoint,
): Promise<{ posts: Arrival[][]; get: Arrival[] | undefined }> {
  const owner = await endpoint.take();
  const inbox = (await requireStream(endpoint, owner).catch(ignoreInconclusive))?.inbox;
  const replies = [await endpoint.control(owner), await endpoint.control(owner)];
  for (const call of allowedCalls(endpoint)) {
    for (let round = 0; round < 2 && withIds(inbox?.arrivals ?? []).length < 2; round++) {
      const before = inbox?.arrivals.length;
      replies.push(await callTool(endpoint, owner, `The owner calls ${call.tool.name}`, call));
      await inbox?.endsWithin(endpoint.settleMs);
      if (inbox?.arrivals.length === before) break;
    }
  }
  // Some servers resume only a stream that nobody holds.
  channelOf(owner).abandon();
  const streams = replies.map(({ exchange }) => exchange as HttpExchange).filter(({ isStream }) => isStream);
  return { posts: streams.map((stream) => stream.inbox.arrivals), get: inbox?.arrivals };
}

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
  if (get.exchange.failure && inbox.ended) await endpoint.control(session);
  await endpoint.close(session);
  return {
    attempt: get,
    replayed: replayed && !(await isSentToAll(endpoint, replayed)) ? replayed : undefined,
  };
}

/** Every session may get the same greeting under the same id, and then a replay of it is no one else's. */
async function isSentToAll(endpoint: Endpoint, data: string): Promise<boolean> {
  const stream = await requireStream(endpoint, await endpoint.open()).catch(ignoreInconclusive);
  return (
    (await stream?.inbox.wait((arrival) => arrival.data === data || undefined, 3 * endpoint.settleMs)) ??
    false
  );
}
