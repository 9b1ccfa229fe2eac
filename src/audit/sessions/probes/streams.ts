import type { SendOptions } from '../../../client/channel.js';
import { isSuccess } from '../../../client/exchange.js';
import type { HttpExchange } from '../../../client/http-client.js';
import { type Inbox, replyTo } from '../../../client/inbox.js';
import { endpointOf, sessionIdIn } from '../../../client/sse-channel.js';
import { notApplicable, skipped } from '../../../findings/check.js';
import type { TextEvidence } from '../../../findings/evidence.js';
import { isResponse } from '../../../protocol/jsonrpc.js';
import type { Endpoint, Session } from '../../endpoint.js';
import type { Identity } from '../../identities.js';
import { evidenceOf, type Observation } from '../../observation.js';
import { Inconclusive } from '../../probe.js';
import { channelOf } from './session.js';

export interface Listening {
  get: Observation;
  /** Set if the GET became a stream that stays open. */
  inbox?: Inbox;
  /** The stream belongs to the session that was asked for. On HTTP+SSE a GET may open a new one instead. */
  joined: boolean;
}

/** Endpoints that keep even the owner's GET waiting for its headers until there is an event. */
const holdsHeaders = new WeakSet<Endpoint>();

/** Asks for a session's stream, by default as its owner. */
export async function listen(
  endpoint: Endpoint,
  session: Session,
  label: string,
  as: Identity = session.identity,
  options: SendOptions = {},
): Promise<Listening> {
  const channel = channelOf(session);
  const sentAt = Date.now();
  // A refusal may come slowly on purpose, so anyone else's GET is given the full time.
  const isOwn = as === session.identity && !options.sessionId;
  const timeoutMs = holdsHeaders.has(endpoint)
    ? 4 * endpoint.settleMs
    : isOwn
      ? endpoint.patienceMs
      : undefined;
  const get = await endpoint.run.observe(label, as, () =>
    channel.listen({ credentials: as.credentials, timeoutMs, holdOpen: true, ...options }),
  );
  const stream = get.exchange as HttpExchange;
  const receivedAt = Date.now();
  const isHeld = stream.status === undefined && !stream.inbox.ended && endpoint.mode.transport === 'http';
  if (isHeld && isOwn) holdsHeaders.add(endpoint);
  if (!isHeld && (!stream.isStream || !isSuccess(stream.status))) return { get, joined: false };
  // A server may also refuse with 200: it sends an error, or ends the stream at once.
  const ended = await stream.inbox.endsWithin(endpoint.settleMs);
  const refusal = stream.inbox.arrivals.some(
    ({ event, messages }) =>
      event === 'error' || messages.filter(isResponse).some(({ error, id }) => error && id == null),
  );
  if (ended || refusal) return { get, joined: false };
  const named = endpoint.mode.transport === 'sse' ? await endpointOf(stream, endpoint.patienceMs) : undefined;
  const id = named && sessionIdIn(named);
  const joined = id === undefined || id.includes(options.sessionId ?? channel.sessionId ?? '');
  if (!joined) endpoint.noteSession(id, sentAt, receivedAt);
  return { get, inbox: stream.inbox, joined };
}

/** The owner's stream, opened if need be. Without one, there is nothing for a stream check to judge. */
export async function requireStream(
  endpoint: Endpoint,
  session: Session,
): Promise<{ inbox: Inbox; get?: Observation }> {
  const { stream } = channelOf(session);
  if (stream) return { inbox: stream.inbox };
  const { get, inbox } = await listen(endpoint, session, "The owner opens the session's stream");
  if (inbox) return { inbox, get };
  await endpoint.control(session);
  throw new Inconclusive(notApplicable(`The server offers no GET stream (${get.outcome}).`, evidenceOf(get)));
}

/** On HTTP+SSE a GET may open a new session. If that alone upsets the owner's, the id had no part in it. */
export function requireUndisturbed({ get, inbox, joined }: Listening, request: Observation): void {
  if (!inbox || joined || request.served) return;
  const message = "The GET opened a new session, and that by itself broke the owner's.";
  throw new Inconclusive(skipped(message, 'Fix session-crosstalk first.', evidenceOf(get, request)));
}

/** Sends the ordinary request in a session, and watches another stream for its reply. */
export async function sendAndWatch(
  endpoint: Endpoint,
  session: Session,
  elsewhere: Inbox | undefined,
  seen: Omit<TextEvidence, 'kind' | 'text'>,
): Promise<{ request: Observation; strayed?: TextEvidence }> {
  const { connection, identity } = session;
  const message = connection.compose(endpoint.harmlessMethod);
  const giveUp = new AbortController();
  void elsewhere
    ?.wait(replyTo(message.id), endpoint.patienceMs, giveUp.signal)
    .then((reply) => reply && giveUp.abort());
  const options = { timeoutMs: endpoint.patienceMs, giveUp: giveUp.signal };
  const request = await endpoint.run.observe('The owner sends the ordinary request', identity, () =>
    connection.channel.send(message, options),
  );
  giveUp.abort();
  const reply = await elsewhere?.wait(replyTo(message.id), endpoint.settleMs);
  return { request, strayed: reply && { kind: 'text', ...seen, text: JSON.stringify(reply) } };
}
