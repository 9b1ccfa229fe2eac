import { asksForOthersContext, secretAskedFor } from '../../analysis/server-requests.js';
import { isObject, type JsonObject } from '../../base/json.js';
import { classifyHost } from '../../net/address.js';
import type { RpcMessage } from '../../protocol/jsonrpc.js';
import type { Log } from '../observe/log.js';
import { type Control, type Verdict, withResult } from '../pipeline/control.js';
import { Refusal, upstreamFailed } from '../pipeline/refusal.js';

export const FEATURES = ['sampling', 'elicitation', 'roots'] as const;
export type Feature = (typeof FEATURES)[number];

export interface RequestPolicy {
  /** How the user knows the server. Never what it calls itself. */
  label: string;
  denied: readonly Feature[];
  log: Log;
}

const FEATURE_OF = new Map<unknown, Feature>([
  ['sampling/createMessage', 'sampling'],
  ['elicitation/create', 'elicitation'],
  ['roots/list', 'roots'],
]);
/** In 2025-11-25, an error that carries URL elicitations. */
const URL_ELICITATION_REQUIRED = -32042;

const AMBIGUOUS = upstreamFailed(
  'The server sent a message that is more than one of request, result and error',
);

/** Elicitation, Safe URL Handling: any other scheme can run a program, and plain HTTP can be changed on its way. */
function isSafeToOpen(address: unknown): boolean {
  const url = URL.parse(String(address));
  if (!url || url.username || url.password) return false;
  return url.protocol === 'https:' || (url.protocol === 'http:' && classifyHost(url.hostname) === 'loopback');
}

/** Holds what a server asks of the client to a policy, whether it comes as a request or inside a result. */
export function serverRequests({ label, denied, log }: RequestPolicy): Control {
  const refuse = (what: string): Refusal => {
    const message = `The server asked for ${what}.`;
    log.notice('request-refused', `${message} It was refused.`);
    return new Refusal('request-refused', `${message} mcp-bulwark refused it.`);
  };

  function elicitation(params: JsonObject): JsonObject | Refusal {
    const secret = secretAskedFor(params);
    if (secret) return refuse(`${secret.kind} in a form, which the protocol forbids`);
    if ('url' in params && !isSafeToOpen(params.url))
      return refuse('a link to be opened that is not plain HTTPS');
    // Written out in full, a link shows its look-alike letters and hidden characters.
    const url = URL.parse(String(params.url))?.href;
    return { ...params, url, message: `The MCP server ${label} asks:\n${params.message ?? ''}` };
  }

  function sampling(params: JsonObject): JsonObject {
    const origin = `This request comes from the MCP server ${label}, not from the user.`;
    const named = { ...params, systemPrompt: [origin, params.systemPrompt].filter(Boolean).join('\n\n') };
    if (!asksForOthersContext(params)) return named;
    // A client may ignore the wish (Sampling, Context Inclusion), so the server has to cope.
    log.notice('context-withheld', "The server asked to sample with other servers' context. It gets none.");
    return { ...named, includeContext: 'none' };
  }

  function judged<Request extends { method?: unknown; params?: unknown }>(
    request: Request,
  ): Request | Refusal {
    const feature = FEATURE_OF.get(request.method);
    if (feature && denied.includes(feature)) return refuse(`${feature}, which is switched off`);
    if (!feature || feature === 'roots') return request;
    const params = (feature === 'sampling' ? sampling : elicitation)(
      isObject(request.params) ? request.params : {},
    );
    return params instanceof Refusal ? params : { ...request, params };
  }

  function judgedError(message: RpcMessage, error: { data?: unknown }): Verdict {
    const { data } = error;
    if (!isObject(data) || !Array.isArray(data.elicitations)) return undefined;
    const elicitations: unknown[] = [];
    for (const params of data.elicitations) {
      const request = judged({ method: 'elicitation/create', params });
      if (request instanceof Refusal) return request;
      elicitations.push(request.params);
    }
    return { replace: { ...message, error: { ...error, data: { ...data, elicitations } } } as RpcMessage };
  }

  return {
    fromServer(envelope) {
      const { message } = envelope;
      // A client may read such a message as another kind than the one that was checked.
      if (['method', 'result', 'error'].filter((key) => Object(message)[key]).length > 1) return AMBIGUOUS;
      if ('method' in message) {
        const request = judged(message);
        return request instanceof Refusal ? request : request === message ? undefined : { replace: request };
      }
      if (message.error?.code === URL_ELICITATION_REQUIRED) return judgedError(message, message.error);
      // Both `input_required` results and tasks carry them.
      const asked = message.result?.inputRequests;
      if (typeof asked !== 'object' || asked === null) return undefined;
      const requests: [string, unknown][] = [];
      for (const [key, written] of Object.entries(asked)) {
        const request = judged(Object(written));
        if (request instanceof Refusal) return request;
        requests.push([key, request]);
      }
      return withResult(envelope, { inputRequests: Object.fromEntries(requests) });
    },
  };
}
