import { isObject, type JsonObject } from '../../base/json.js';
import type { Envelope } from '../../protocol/envelope.js';
import { isRequest, type RequestId, type RpcNotification } from '../../protocol/jsonrpc.js';
import {
  type Call,
  type Control,
  type Exchange,
  resultIn,
  type Verdict,
  withResult,
} from '../pipeline/control.js';

const SUBSCRIPTION = 'io.modelcontextprotocol/subscriptionId';
const LISTS = ['tools', 'prompts', 'resources'] as const;

/** Tells the client to list again after an approval, which the server knows nothing of. */
export class ListChanges implements Control {
  /** The lists of a legacy server. */
  #declared: string[] = [];
  /** What a client of 2026-07-28 listens for, by the id of its request. */
  readonly #subscriptions = new Map<RequestId, JsonObject>();

  fromClient({ method, params, envelope: { message } }: Call): undefined {
    if (method === 'subscriptions/listen' && isRequest(message) && isObject(params.notifications))
      this.#subscriptions.set(message.id, params.notifications);
    if (method === 'notifications/cancelled') this.#subscriptions.delete(params.requestId as RequestId);
  }

  fromServer(envelope: Envelope, { call }: Exchange): Verdict {
    const { message } = envelope;
    if (!('method' in message)) this.#subscriptions.delete(message.id as RequestId);
    const capabilities = call?.method === 'initialize' ? resultIn(envelope)?.capabilities : undefined;
    if (!isObject(capabilities)) return undefined;
    this.#declared = LISTS.filter((list) => isObject(capabilities[list]));
    const changing = this.#declared.map((list) => [
      list,
      { ...Object(capabilities[list]), listChanged: true },
    ]);
    return withResult(envelope, { capabilities: { ...capabilities, ...Object.fromEntries(changing) } });
  }

  notifications(): RpcNotification[] {
    return LISTS.flatMap((list) => {
      const notification = { jsonrpc: '2.0', method: `notifications/${list}/list_changed` } as const;
      return [
        ...(this.#declared.includes(list) ? [notification] : []),
        ...[...this.#subscriptions]
          .filter(([, wanted]) => wanted[`${list}ListChanged`] === true)
          .map(([id]) => ({ ...notification, params: { _meta: { [SUBSCRIPTION]: id } } })),
      ];
    });
  }
}
