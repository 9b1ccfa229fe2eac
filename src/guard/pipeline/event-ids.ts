import { envelopeOf } from '../../protocol/envelope.js';
import type { RequestId } from '../../protocol/jsonrpc.js';
import { callOf } from './chain.js';
import type { Call } from './control.js';
import type { Ticket } from './flights.js';
import { remembered } from './sent.js';
import type { Signer } from './signer.js';

/** More would not fit the header in which the id comes back. */
const MAX_FINGERPRINTS = 200;

type Origin = [
  source: string,
  wire: RequestId,
  method: string,
  name: unknown,
  taskId: unknown,
  sent?: number[],
];
/** The upstream's id, and the call whose stream it is on. `answered` ends a stream. */
type Written = [upstreamId: string, origin?: Origin | 'answered'];

export interface Resumption {
  upstreamId: string;
  /** Absent for a session's own stream. */
  origin?: { call: Call; ticket: Ticket } | 'answered';
}

/**
 * A client gets event ids that work in its own session only (Transports, Resumability). Each also
 * names the call that it belongs to, so that any replica can judge the result when it is replayed.
 */
export class EventIds {
  readonly #signer: Signer;

  constructor(signer: Signer) {
    this.#signer = signer;
  }

  write(scope: string, { upstreamId, origin }: Resumption): string {
    let written: Written = [upstreamId];
    if (origin === 'answered') written = [upstreamId, origin];
    else if (origin) {
      const { method, params, sent } = origin.call;
      const { source, wire } = origin.ticket;
      const described: Origin = [source, wire, method, params.name, params.taskId];
      const fingerprints = sent?.fingerprints(MAX_FINGERPRINTS);
      if (fingerprints) described[5] = fingerprints;
      written = [upstreamId, described];
    }
    return this.#signer.sign(['event', scope], written);
  }

  read(scope: string, eventId: string): Resumption | undefined {
    const written = this.#signer.read<Written>(['event', scope], eventId);
    if (!written) return undefined;
    const [upstreamId, origin] = written;
    if (!Array.isArray(origin)) return { upstreamId, origin };
    const [source, wire, method, name, taskId, sent] = origin;
    const id: RequestId = JSON.parse(source);
    const call = callOf(envelopeOf({ jsonrpc: '2.0', id, method, params: { name, taskId } }), 'legacy');
    call.sent = sent && remembered(sent);
    return { upstreamId, origin: { call, ticket: { id, source, wire } } };
  }
}
