import type { Principal } from '../../auth/principal.js';
import type { JsonObject } from '../../base/json.js';
import type { MaybePromise } from '../../base/maybe-promise.js';
import type { Envelope } from '../../protocol/envelope.js';
import type { RpcMessage, RpcResponse } from '../../protocol/jsonrpc.js';
import type { Definition } from '../../protocol/listing.js';
import type { Era } from '../../protocol/revisions.js';
import type { Caller, GuardSession } from './caller.js';
import type { Refusal } from './refusal.js';
import type { Sent } from './sent.js';

/** A message from the client: a request, a notification, or the response to a server's request. */
export interface Call {
  /** As the controls so far have left it. */
  envelope: Envelope;
  /** Empty for a response. */
  method: string;
  params: JsonObject;
  era: Era;
  /** The definition that a tool call was checked against. */
  tool?: Definition;
  /** For a call that may create a handle. */
  sent?: Sent;
  /** The user has approved this call. */
  approved?: boolean;
}

/** What a control knows of one exchange, and may do in it. */
export interface Exchange {
  readonly caller: Caller;
  readonly principal: Principal;
  readonly session: GuardSession | undefined;
  /** Names the session or, without one, the user. */
  readonly scope: string;
  /** Absent on a session's own stream. On a resumed stream, `params` holds only `name` and `taskId`. */
  readonly call: Call | undefined;
  /** Runs `action` when the exchange ends, or at once if it has. */
  onEnd(action: () => void): void;
  /** Sends a request of the guard's own, as this caller. No control sees it or its response. */
  askUpstream(method: string, params: JsonObject): Promise<RpcResponse | Refusal>;
  /** Sends a request on this call's stream, in the legacy era. `undefined` if no answer can come. */
  askClient(method: string, params: JsonObject): Promise<RpcResponse | undefined>;
}

/**
 * `undefined` lets the message go on. `replace` takes a changed copy: never change the original.
 *
 * A refused request gets an error, from either side. A refused response is replaced by one, and a
 * refused notification is dropped.
 */
export type Verdict = undefined | Refusal | { replace: RpcMessage };

/**
 * One concern of the guard. Controls see messages, never sockets. They run in order from the client
 * to the server, and in reverse on the way back. Return a promise only when there is something to
 * wait for. A control that throws refuses the message.
 */
export interface Control {
  /** `result` answers a request without the upstream. */
  fromClient?(call: Call, exchange: Exchange): MaybePromise<Verdict | { result: JsonObject }>;
  /** A response always comes with the exchange of the call that it answers. */
  fromServer?(envelope: Envelope, exchange: Exchange): MaybePromise<Verdict>;
}

/** The result in a response, if that is what the message is. */
export function resultIn({ message }: Envelope): JsonObject | undefined {
  return 'result' in message ? message.result : undefined;
}

/** The verdict that changes members of a response's result. `undefined` removes one. */
export function withResult(envelope: Envelope, changes: JsonObject): { replace: RpcMessage } {
  return { replace: { ...envelope.message, result: { ...resultIn(envelope), ...changes } } };
}

/** The verdict that changes members of a call's params. `undefined` removes one. */
export function withParams({ envelope, params }: Call, changes: JsonObject): { replace: RpcMessage } {
  return { replace: { ...envelope.message, params: { ...params, ...changes } } };
}
