import { isObject, type JsonObject } from '../base/json.js';

export type RequestId = string | number;

export interface RpcNotification {
  jsonrpc: '2.0';
  method: string;
  params?: JsonObject;
}

export interface RpcRequest extends RpcNotification {
  id: RequestId;
}

export interface RpcError {
  code: number;
  message: string;
  data?: unknown;
}

/** Holds either `result` or `error`. */
export interface RpcResponse {
  jsonrpc: '2.0';
  id?: RequestId | null;
  result?: JsonObject;
  error?: RpcError;
}

export type RpcMessage = RpcRequest | RpcNotification | RpcResponse;

export const ERROR_CODE = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
} as const;

/** Tells a JSON-RPC message from other JSON, such as a log line on a server's stdout. */
export function isMessage(value: unknown): value is RpcMessage {
  if (!isObject(value) || value.jsonrpc !== '2.0') return false;
  if ('method' in value) return typeof value.method === 'string';
  return isObject(value.result) || isObject(value.error);
}

export function isRequest(message: RpcMessage): message is RpcRequest {
  return 'method' in message && 'id' in message;
}

export function isResponse(message: RpcMessage): message is RpcResponse {
  return !('method' in message);
}

/** The messages in a parsed body, which may be a batch. */
export function messagesIn(body: unknown): RpcMessage[] {
  return (Array.isArray(body) ? body : [body]).filter(isMessage);
}
