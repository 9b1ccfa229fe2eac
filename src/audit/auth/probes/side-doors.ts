import { PRODUCT } from '../../../base/product.js';
import type { Connection } from '../../../client/connection.js';
import type { Mode } from '../../../client/dialer.js';
import type { Exchange } from '../../../client/exchange.js';
import type { RpcMessage, RpcRequest } from '../../../protocol/jsonrpc.js';
import { HEADER, MODERN_REVISION } from '../../../protocol/revisions.js';
import { anonymousAccess, refusalOf } from '../../anonymous-access.js';
import { WHO } from '../../endpoint.js';
import { ANONYMOUS } from '../../identities.js';
import type { Observation } from '../../observation.js';
import type { Probe } from '../../probe.js';
import { confirmRefusals, type Visit, type Visitor, visit } from '../../visit.js';
import { type Gate, requireGate } from './gate.js';

/** Another way to make the request that the gate refuses. */
export interface Door {
  /** As a phrase: "in a batch". */
  way: string;
  /** Unset if no badly authenticated request was left for it. */
  tried?: Visit;
}

export interface DoorFacts {
  refusal: Observation;
  doors: Door[];
  control?: Observation;
}

/** The one revision whose servers must take batches. */
const BATCH_REVISION = '2025-03-26';
const STRANGER = { identity: ANONYMOUS, who: WHO.anonymous };

/** The target's other eras and transports, which `auth-required` has tried already. */
async function otherEndpoints({ endpoint: gated, call }: Gate): Promise<Door[]> {
  const doors: Door[] = [];
  for (const endpoint of gated.run.endpoints.filter((other) => other !== gated)) {
    const facts = await endpoint.gather(anonymousAccess);
    const last = refusalOf(facts) ?? facts.call ?? facts.steps.at(-1);
    const way = endpoint.mode.transport === 'sse' ? 'over HTTP+SSE' : `in revision ${endpoint.revision}`;
    if (last)
      doors.push({ way, tried: { served: call ? last.served : facts.served, last, steps: facts.steps } });
  }
  return doors;
}

/** A check that reads `body.method` finds none in an array. One that reads any member finds an exempt one. */
function batchVisitor({ endpoint, call, mayConnect }: Gate, hasSessions: boolean, lead = 'ping'): Visitor {
  const params = { protocolVersion: BATCH_REVISION, capabilities: {}, clientInfo: PRODUCT };
  const send = (connection: Connection, message: RpcRequest, ...before: RpcMessage[]): Promise<Exchange> =>
    connection.channel.send(message, { body: JSON.stringify([...before, message]) });
  const request = (connection: Connection): Promise<Exchange> => {
    const message = call
      ? connection.compose('tools/call', { name: call.tool.name, arguments: call.arguments })
      : connection.compose(endpoint.harmlessMethod);
    const first = connection.compose(lead, lead === 'initialize' ? params : {});
    return send(connection, message, first, { jsonrpc: '2.0', method: 'notifications/initialized' });
  };
  const initialize = (connection: Connection): Promise<Exchange> =>
    send(connection, connection.compose('initialize', params));
  const visitor = {
    ...STRANGER,
    who: 'A caller with no token, in a batch,',
    revision: BATCH_REVISION,
    request,
  };
  if (!hasSessions) return { ...visitor, connect: false };
  return mayConnect ? visitor : { ...visitor, connect: initialize };
}

/** Where the same server would offer its other HTTP transport: `/sse` beside `/mcp`, and the reverse. */
function siblingsOf({ endpoint, url }: Gate): { way: string; mode: Mode; url: URL }[] {
  const isSse = endpoint.mode.transport === 'sse';
  const sibling = new URL(url);
  sibling.pathname = url.pathname.replace(/(\/(mcp|sse))?\/?$/, isSse ? '/mcp' : '/sse');
  const way = `at ${sibling.pathname}`;
  if (!isSse) return [{ way, url: sibling, mode: { transport: 'sse', era: 'legacy' } }];
  return [
    { way, url: sibling, mode: { transport: 'http', era: 'legacy' } },
    {
      way: `${way} in revision ${MODERN_REVISION}`,
      url: sibling,
      mode: { transport: 'http', era: 'modern' },
    },
  ];
}

export const sideDoors: Probe<DoorFacts> = {
  stage: 'auth',
  once: true,
  async run({ run }) {
    const gate = await requireGate(run);
    const { endpoint, refusal, call } = gate;
    const owner = run.identity('owner');
    const doors = await otherEndpoints(gate);
    const tryDoor = async (way: string, visitor: Visitor): Promise<void> => {
      doors.push({ way, tried: run.authFailuresLeft > 0 ? await visit(endpoint, visitor, call) : undefined });
    };
    for (const { way, ...place } of siblingsOf(gate)) {
      // The owner looks first, so that no refusal is spent on a transport that is not there.
      const options = { timeoutMs: endpoint.patienceMs };
      const look = await visit(endpoint, { ...place, identity: owner, who: WHO.owner, options });
      if (!look.served) continue;
      await tryDoor(way, { ...STRANGER, ...place });
      if (place.mode.transport === 'sse' || place.mode.era === 'modern') continue;
      const hasSessions = look.steps[0]?.exchange.headers[HEADER.session] !== undefined;
      await tryDoor(`${way} in a batch`, { ...batchVisitor(gate, hasSessions), ...place });
    }
    if (endpoint.mode.transport === 'http')
      await tryDoor('in a batch', batchVisitor(gate, endpoint.hasSessions));
    // A server that lets anyone shake hands may be talked into taking another request for a handshake.
    if (gate.mayConnect && endpoint.mode.era === 'modern') {
      const options = { headers: { [HEADER.method]: 'server/discover' } };
      await tryDoor('under the Mcp-Method of a handshake', { ...STRANGER, connect: false, options });
    } else if (gate.mayConnect && !endpoint.hasSessions) {
      await tryDoor('in a batch behind initialize', batchVisitor(gate, false, 'initialize'));
    }
    const visits = doors.flatMap(({ tried }) => tried ?? []);
    return {
      refusal,
      doors,
      control: visits.some(({ served }) => served) ? undefined : await confirmRefusals(endpoint, visits),
    };
  },
};
