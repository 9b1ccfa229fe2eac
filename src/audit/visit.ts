import type { SendOptions } from '../client/channel.js';
import type { Connection } from '../client/connection.js';
import type { Mode } from '../client/dialer.js';
import { type Exchange, isSuccess } from '../client/exchange.js';
import { StreamableChannel } from '../client/streamable-channel.js';
import { errored } from '../findings/check.js';
import type { Call } from './calls.js';
import type { Endpoint } from './endpoint.js';
import type { Identity } from './identities.js';
import { evidenceOf, type Observation, SESSION_LABEL } from './observation.js';
import { Inconclusive } from './probe.js';

/** Who comes, and what differs from an ordinary client's way in. */
export interface Visitor {
  identity: Identity;
  /** The subject of each label: "A caller with an unsigned token". */
  who: string;
  mode?: Mode;
  url?: URL;
  revision?: string;
  options?: SendOptions;
  /** Replaces the handshake, or leaves it out. */
  connect?: false | ((connection: Connection) => Promise<Exchange>);
  /** Replaces the harmless request. */
  request?(connection: Connection): Promise<Exchange>;
}

export interface Visit {
  /** The caller got what they came for. A handshake alone does not count: many servers let anyone shake hands. */
  served: boolean;
  /** The step that decided. */
  last: Observation;
  steps: Observation[];
}

/** A caller who was refused would be refused a DELETE too, so the owner ends that session. */
async function leave({ run }: Endpoint, connection: Connection, served: boolean): Promise<boolean> {
  const { http } = connection;
  if (served || !(http instanceof StreamableChannel) || http.sessionId === undefined)
    return connection.close();
  const deletion = await http.terminate({ credentials: run.identities.owner.credentials });
  deletion.close();
  http.abandon();
  return isSuccess(deletion.status);
}

/** Connects afresh, and sends the harmless request or makes `call`. At most one request is refused. */
export async function visit(endpoint: Endpoint, visitor: Visitor, call?: Call): Promise<Visit> {
  const { run } = endpoint;
  const { identity, who, mode = endpoint.mode, url = endpoint.url, options } = visitor;
  const revision = visitor.revision ?? (mode.era === endpoint.mode.era ? endpoint.revision : undefined);
  const connection = run.dialer.dial(
    mode,
    identity.credentials,
    { revision, onUndeclared: run.onUndeclared },
    url,
  );
  const ask = (): Promise<Observation> => {
    const { harmlessMethod } = endpoint;
    const ordinary = (): Promise<Exchange> =>
      call
        ? connection.callTool(call.tool, call.arguments, {}, options)
        : connection.request(harmlessMethod, {}, options);
    const label = `${who} ${call ? 'calls an allowed tool' : `sends ${harmlessMethod}`}`;
    return run.observe(label, identity, () => visitor.request?.(connection) ?? ordinary());
  };
  const { connect = () => connection.handshake(options) } = visitor;
  const steps: Observation[] = [];
  let served = false;
  try {
    const sentAt = Date.now();
    if (connect) steps.push(await run.observe(`${who} connects`, identity, () => connect(connection)));
    const id = connection.http?.sessionId;
    // An id from another transport says nothing about this one's, so it is hidden but not sampled.
    if (id !== undefined && mode === endpoint.mode) endpoint.noteSession(id, sentAt, Date.now());
    else if (id !== undefined) run.redactor.add(id, SESSION_LABEL);
    const [opening] = steps;
    if (opening && !opening.served) return { served: false, last: opening, steps };
    const last = await ask();
    served = last.served;
    return { served, last, steps: [...steps, last] };
  } finally {
    if (!(await leave(endpoint, connection, served))) run.sessionsLeftBehind++;
    // On a server that mixes sessions up, this one has spoilt the one that probes share.
    if (connection.http?.sessionId !== undefined) await endpoint.release({ all: true });
  }
}

/** Shows that the server is up and serves its owner, so that refusing these visits meant something. */
export async function confirmRefusals(endpoint: Endpoint, visits: Visit[]): Promise<Observation> {
  const control = await endpoint.control(await endpoint.session());
  const hung = visits.find(({ last }) => last.exchange.failure?.kind === 'timeout');
  if (hung)
    throw new Inconclusive(
      errored('The server neither served nor refused a request.', evidenceOf(hung.last)),
    );
  return control;
}
