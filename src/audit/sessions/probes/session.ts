import { randomBytes, randomUUID } from 'node:crypto';
import type { HttpChannel } from '../../../client/channel.js';
import { isSuccess } from '../../../client/exchange.js';
import { notApplicable } from '../../../findings/check.js';
import { HEADER } from '../../../protocol/revisions.js';
import type { Endpoint, Session } from '../../endpoint.js';
import { evidenceOf, type Observation } from '../../observation.js';
import { Inconclusive, type Probe, requireHttp } from '../../probe.js';

export function requireSessions(endpoint: Endpoint): void {
  requireHttp(endpoint);
  if (!endpoint.hasSessions) throw new Inconclusive(notApplicable('The server has no sessions.'));
}

export function channelOf({ connection }: Pick<Session, 'connection'>): HttpChannel {
  if (!connection.http) throw new Error('Only HTTP has sessions.');
  return connection.http;
}

/**
 * An id that cannot be a stranger's, since it holds over 120 random bits. It keeps the shape of the
 * server's own where that has room for them, because some servers check only the shape.
 */
export function madeUpId(session: Session): string {
  const own = channelOf(session).sessionId?.replace(/\/$/, '').split('/').at(-1) ?? '';
  const hex = (length: number): string => randomBytes(length).toString('hex').slice(0, length);
  const alike = own.replace(/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|([\da-f]{32,})/i, (_, run?: string) =>
    run ? hex(run.length) : randomUUID(),
  );
  return alike === own ? `bulwark-${hex(32)}` : alike;
}

export interface UnknownIdFacts {
  /** The owner's request with an id that the server never issued. */
  unknown: Observation;
  /** That was served, and so was a request with no id: the ids name nothing. */
  ignoresIds: boolean;
  control: Observation;
}

export const unknownId: Probe<UnknownIdFacts> = {
  stage: 'session',
  async run(endpoint) {
    requireSessions(endpoint);
    const session = await endpoint.session();
    const options = { sessionId: madeUpId(session), replyMs: endpoint.patienceMs };
    const unknown = await endpoint.attempt(
      session,
      'The owner sends an id that the server never issued',
      options,
    );
    let ignoresIds = false;
    if (unknown.served && endpoint.mode.transport === 'http') {
      const headers = { [HEADER.session]: undefined };
      ignoresIds = (await endpoint.attempt(session, 'The owner sends no id', { headers })).served;
      await channelOf(session).terminate(options);
    }
    return { unknown, ignoresIds, control: await endpoint.control(session) };
  },
};

/** For a probe whose only evidence is that an id was served. Gives the answer to an unknown id. */
export async function requireMeaningfulIds(endpoint: Endpoint): Promise<Observation> {
  const { unknown, ignoresIds } = await endpoint.gather(unknownId);
  if (!ignoresIds && !(endpoint.mode.transport === 'sse' && isSuccess(unknown.exchange.status)))
    return unknown;
  const message =
    'The server takes any session id as it takes its own, so its answers say nothing about a session.';
  throw new Inconclusive(notApplicable(message, evidenceOf(unknown)));
}

/**
 * Whether the answer to a request shows that the server no longer knows the session. An abandoned
 * HTTP+SSE session has no stream to reply on: one that is still in the table gives 202, or fails on writing.
 */
export function showsGone(
  { served, exchange: { status, response } }: Observation,
  unknown: Observation,
  endpoint: Endpoint,
): boolean {
  if (served || status === undefined || status === 429) return false;
  if (isSuccess(status)) return response?.error !== undefined;
  return endpoint.mode.transport === 'http' || status < 500 || status === unknown.exchange.status;
}
