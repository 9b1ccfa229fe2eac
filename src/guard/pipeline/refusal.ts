import { messageOf } from '../../base/errors.js';
import type { Envelope } from '../../protocol/envelope.js';
import { ERROR_CODE } from '../../protocol/jsonrpc.js';
import type { Era } from '../../protocol/revisions.js';

export type HeaderMap = Record<string, string>;

/** The code that the official SDKs give to a refusal by the transport. */
const TRANSPORT_ERROR = -32000;

export interface RefusalOptions {
  /** Default 200: the request arrived well, and its answer is no. */
  status?: number;
  /** Without a code or a status, a tool call gets a tool error, which the model can read and act on. */
  code?: number;
  data?: unknown;
  headers?: HeaderMap;
  /** For the operator's log only. */
  detail?: string;
}

/** An expected "no". It is returned, not thrown. */
export class Refusal {
  /** Stable and kebab-case, for the log and the metrics. */
  readonly reason: string;
  /** For the client. */
  readonly message: string;
  readonly options: RefusalOptions;

  constructor(reason: string, message: string, options: RefusalOptions = {}) {
    this.reason = reason;
    this.message = message;
    this.options = options;
  }

  get status(): number {
    return this.options.status ?? 200;
  }

  /** The JSON-RPC response. `id` is JSON text, and `toolResult` says which form a tool's error takes. */
  responseText(id = 'null', toolResult?: Era): string {
    const { code, data, status } = this.options;
    const { message } = this;
    if (toolResult && code === undefined && status === undefined) {
      const result = {
        content: [{ type: 'text', text: message }],
        isError: true,
        resultType: toolResult === 'modern' ? 'complete' : undefined,
      };
      return `{"jsonrpc":"2.0","id":${id},"result":${JSON.stringify(result)}}`;
    }
    const error = { code: code ?? (status ? TRANSPORT_ERROR : ERROR_CODE.invalidParams), message, data };
    return `{"jsonrpc":"2.0","id":${id},"error":${JSON.stringify(error)}}`;
  }

  response(id?: string, toolResult?: Era): Envelope {
    const text = this.responseText(id, toolResult);
    return { text, message: JSON.parse(text) };
  }
}

/** One answer for a foreign, an unknown and an expired id, so that none can be told from another. */
export const NO_SUCH_SESSION = new Refusal('session-unknown', 'Session not found', {
  status: 404,
  code: -32001,
});

export const SESSION_NEEDED = new Refusal(
  'session-missing',
  'Send initialize first, then its Mcp-Session-Id',
  {
    status: 400,
  },
);

export const NO_STREAM = new Refusal('stream-unavailable', 'There is no stream to open', {
  status: 405,
  headers: { allow: 'POST' },
});

export function invalid(reason: string, message: string, code: number = ERROR_CODE.invalidRequest): Refusal {
  return new Refusal(reason, message, { status: 400, code });
}

export function tryLater(reason: string, message: string, status: 429 | 503, waitMs = 1000): Refusal {
  const headers = { 'retry-after': String(Math.max(1, Math.ceil(waitMs / 1000))) };
  return new Refusal(reason, message, { status, headers });
}

export const SHUTTING_DOWN = tryLater('shutting-down', 'The guard is shutting down', 503);

export function upstreamFailed(message: string, cause?: unknown): Refusal {
  const detail = cause === undefined ? undefined : messageOf(cause);
  return new Refusal('upstream-failed', message, { status: 502, code: ERROR_CODE.internal, detail });
}

/** Whatever is thrown, such as a store's outage, refuses the request: the guard fails closed. */
export function undecided(error: unknown): Refusal {
  return new Refusal('guard-unavailable', 'The guard cannot decide just now. Try again.', {
    status: 503,
    headers: { 'retry-after': '1' },
    detail: messageOf(error),
  });
}
