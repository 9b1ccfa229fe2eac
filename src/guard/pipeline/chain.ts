import type { JsonObject } from '../../base/json.js';
import type { MaybePromise } from '../../base/maybe-promise.js';
import { type Envelope, revised } from '../../protocol/envelope.js';
import type { Call, Control, Exchange, Verdict } from './control.js';
import { Refusal } from './refusal.js';

export type Stopped = Refusal | { result: JsonObject };

export function callOf(envelope: Envelope, era: Call['era']): Call {
  const { message } = envelope;
  return 'method' in message
    ? { envelope, method: message.method, params: message.params ?? {}, era }
    : { envelope, method: '', params: {}, era };
}

/** Runs controls one after another, with no promise unless one of them has to wait. */
export class Chain {
  readonly #inward: readonly Control[];
  readonly #outward: readonly Control[];

  constructor(controls: readonly Control[]) {
    this.#inward = controls.filter((control) => control.fromClient);
    this.#outward = controls.filter((control) => control.fromServer).reverse();
  }

  /** `undefined` if the call, as it now stands, may go upstream. */
  fromClient(call: Call, exchange: Exchange, from = 0): MaybePromise<Stopped | undefined> {
    for (let index = from; index < this.#inward.length; index++) {
      const verdict = this.#inward[index]?.fromClient?.(call, exchange);
      if (verdict === undefined) continue;
      const apply = (settled: Verdict | Stopped): MaybePromise<Stopped | undefined> => {
        if (settled && !('replace' in settled)) return settled;
        if (settled) Object.assign(call, callOf(revised(call.envelope, settled.replace), call.era));
        return this.fromClient(call, exchange, index + 1);
      };
      return verdict instanceof Promise ? verdict.then(apply) : apply(verdict);
    }
    return undefined;
  }

  fromServer(envelope: Envelope, exchange: Exchange, from = 0): MaybePromise<Envelope | Refusal> {
    for (let index = from; index < this.#outward.length; index++) {
      const verdict = this.#outward[index]?.fromServer?.(envelope, exchange);
      if (verdict === undefined) continue;
      const apply = (settled: Verdict): MaybePromise<Envelope | Refusal> =>
        settled instanceof Refusal
          ? settled
          : this.fromServer(settled ? revised(envelope, settled.replace) : envelope, exchange, index + 1);
      return verdict instanceof Promise ? verdict.then(apply) : apply(verdict);
    }
    return envelope;
  }
}
