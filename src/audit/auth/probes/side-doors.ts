import { PRODUCT } from '../../../base/product.js';
import type { Connection } from '../../../client/connection.js';
import type { Mode } from '../../../client/dialer.js';
import type { Exchange } from '../../../client/exchange.js';
import type { RpcRequest } from '../../../protocol/jsonrpc.js';
import { anonymousAccess, refusalOf } from '../../anonymous-access.js';
import { WHO } from '../../endpoint.js';
import { ANONYMOUS } from '../../identities.js';
import type { Observation } from '../../observation.js';
import type { Probe } from '../../probe.js';
import { confirmRefusals, type Visit, type Visitor, visit } from '../../visit.js';
import { canSpareFailure, type Gate, requireGate } from './gate.js';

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

/** A check that reads `body.method` finds none in an array. One that reads the first member finds a ping. */
function batchVisitor({ endpoint, call, mayConnect }: Gate): Visitor {
  const send = (connection: Connection, message: RpcRequest, ...before: RpcRequest[]): Promise<Exchange> =>
    connection.channel.send(message, { body: JSON.stringify([...before, message]) });
  const request = (connection: Connection): Promise<Exchange> => {
    const message = call
      ? connection.compose('tools/call', { name: call.tool.name, arguments: call.arguments })
      : connection.compose(endpoint.harmlessMethod);
    return send(connection, message, connection.compose('ping'));
  };
  const params = { protocolVersion: BATCH_REVISION, capabilities: {}, clientInfo: PRODUCT };
  const initialize = (connection: Connection): Promise<Exchange> =>
    send(connection, connection.compose('initialize', params));
  const visitor = {
    ...STRANGER,
    who: 'A caller with no token, in a batch,',
    revision: BATCH_REVISION,
    request,
  };
  if (!endpoint.hasSessions) return { ...visitor, connect: false };
  return mayConnect ? visitor : { ...visitor, connect: initialize };
}

/** Where the same server would offer its other HTTP transport: `/sse` beside `/mcp`, and the reverse. */
function siblingOf({ endpoint, url }: Gate): { mode: Mode; url: URL } {
  const transport = endpoint.mode.transport === 'sse' ? 'http' : 'sse';
  const sibling = new URL(url);
  sibling.pathname = url.pathname.replace(/(\/(mcp|sse))?\/?$/, transport === 'sse' ? '/sse' : '/mcp');
  return { mode: { transport, era: 'legacy' }, url: sibling };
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
      doors.push({ way, tried: canSpareFailure(run) ? await visit(endpoint, visitor, call) : undefined });
    };
    if (endpoint.mode.transport === 'http') await tryDoor('in a batch', batchVisitor(gate));
    const sibling = siblingOf(gate);
    // The owner looks first, so that no refusal is spent on a transport that is not there.
    const look = { ...sibling, identity: owner, who: WHO.owner, options: { timeoutMs: endpoint.patienceMs } };
    if ((await visit(endpoint, look)).served)
      await tryDoor(`at ${sibling.url.pathname}`, { ...STRANGER, ...sibling });
    const visits = doors.flatMap(({ tried }) => tried ?? []);
    return {
      refusal,
      doors,
      control: visits.some(({ served }) => served) ? undefined : await confirmRefusals(endpoint, visits),
    };
  },
};
