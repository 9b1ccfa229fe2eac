import { randomUUID } from 'node:crypto';
import { isObject, type JsonObject } from '../../base/json.js';
import { clip, visible } from '../../base/visible.js';
import { membersOf, sourceAt } from '../../protocol/json-source.js';
import { META } from '../../protocol/revisions.js';
import type { Store } from '../../store/store.js';
import type { ToolsConfig } from '../config/tools.js';
import {
  type Call,
  type Control,
  type Exchange,
  resultIn,
  type Verdict,
  withParams,
  withResult,
} from '../pipeline/control.js';
import { showsForms } from '../pipeline/handshake.js';
import { Refusal } from '../pipeline/refusal.js';
import { boundTo, ROUND_TRIP_MS, roundTripGrants, UNKNOWN_STATE } from './request-state.js';
import { rulesByName } from './tools.js';

const QUESTION = 'mcp-bulwark/approval';
/** The guard's `requestState`: a stage, a nonce and, once approved, the upstream's own state as JSON. */
const STATE = /^bulwark-(asked|approved)\.[\w-]+\.(.*)$/s;
const MAX_SHOWN = 2000;

const CANNOT_ASK = new Refusal(
  'approval-unavailable',
  "This tool needs the user's approval, and this client cannot ask for it.",
);
const DECLINED = new Refusal('approval-declined', 'The user did not approve this call.');

/** Each argument is shortened by itself, so that a long one cannot push another out of sight. */
function question({ params, envelope }: Call): JsonObject {
  const args = (isObject(params.arguments) && sourceAt(envelope.text, ['params', 'arguments'])) || '{}';
  const lines = [...membersOf(args)].map(([key, { start, end }]) => {
    const value = args.slice(start, end);
    const cut = value.length > MAX_SHOWN ? ` (${value.length} characters in all)` : '';
    return visible(`${clip(String(key), 100)}: ${clip(value, MAX_SHOWN)}${cut}`);
  });
  return {
    message: [`Allow this call of ${visible(String(params.name))}?`, ...lines].join('\n'),
    requestedSchema: { type: 'object', properties: {} },
  };
}

function isYes(answer: unknown): boolean {
  return isObject(answer) && answer.action === 'accept';
}

async function askInSession(call: Call, exchange: Exchange): Promise<Verdict> {
  const response = exchange.session?.data.elicits
    ? await exchange.askClient('elicitation/create', question(call))
    : undefined;
  if (!response?.result) return CANNOT_ASK;
  return isYes(response.result) ? undefined : DECLINED;
}

/** Asks the user, by elicitation, before a call of a tool that needs approval. One approval is good for one call. */
export function approvals(config: ToolsConfig, store: Store, upstream: string): Control {
  const rulesOf = rulesByName(config);
  const grants = roundTripGrants(store);

  async function issue(
    call: Call,
    { principal }: Exchange,
    stage: string,
    inner: unknown = null,
  ): Promise<string> {
    const state = `bulwark-${stage}.${randomUUID()}.${JSON.stringify(inner)}`;
    await grants.claim(boundTo(call, upstream, 'approval', state), principal.owner, { ttlMs: ROUND_TRIP_MS });
    return state;
  }

  async function askByRetry(call: Call, exchange: Exchange): Promise<Verdict | { result: JsonObject }> {
    const { requestState, inputResponses, _meta: meta } = call.params;
    if (requestState === undefined) {
      if (!isObject(meta) || !showsForms(meta[META.clientCapabilities])) return CANNOT_ASK;
      const inputRequests = {
        [QUESTION]: { method: 'elicitation/create', params: { mode: 'form', ...question(call) } },
      };
      return {
        result: {
          resultType: 'input_required',
          inputRequests,
          requestState: await issue(call, exchange, 'asked'),
        },
      };
    }
    const [state, stage, inner = ''] = (typeof requestState === 'string' && STATE.exec(requestState)) || [];
    const spent =
      state && (await grants.release(boundTo(call, upstream, 'approval', state), exchange.principal.owner));
    if (!spent) return UNKNOWN_STATE;
    if (stage === 'asked' && !(isObject(inputResponses) && isYes(inputResponses[QUESTION]))) return DECLINED;
    call.approved = true;
    return withParams(call, {
      requestState: JSON.parse(inner) ?? undefined,
      inputResponses: stage === 'asked' ? undefined : inputResponses,
    });
  }

  return {
    fromClient(call, exchange) {
      const { name } = call.params;
      if (call.method !== 'tools/call' || !rulesOf(String(name)).some((rule) => rule.approval))
        return undefined;
      return call.era === 'modern' ? askByRetry(call, exchange) : askInSession(call, exchange);
    },
    // The upstream may have questions of its own, and the approval has to last through them.
    fromServer(envelope, exchange) {
      const { call } = exchange;
      const result = call?.approved ? resultIn(envelope) : undefined;
      if (!call || result?.resultType !== 'input_required') return undefined;
      return issue(call, exchange, 'approved', result.requestState).then((requestState) =>
        withResult(envelope, { requestState }),
      );
    },
  };
}
