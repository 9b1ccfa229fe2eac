import { isObject, type JsonObject } from '../base/json.js';
import type { ClientProfile } from '../client/connection.js';
import { TASKS_EXTENSION } from '../protocol/revisions.js';
import { sampleArguments } from './sample-arguments.js';

/** The plainest answer to something that a server asks of its client. It holds nothing about this machine. */
export function plainAnswer({
  method,
  params,
}: {
  method?: unknown;
  params?: unknown;
}): JsonObject | undefined {
  if (method === 'roots/list') return { roots: [] };
  if (method === 'sampling/createMessage')
    return { role: 'assistant', model: 'none', content: { type: 'text', text: 'bulwark' } };
  if (method !== 'elicitation/create') return undefined;
  const schema = isObject(params) ? params.requestedSchema : undefined;
  return schema ? { action: 'accept', content: sampleArguments(schema) } : { action: 'decline' };
}

/** The `inputResponses` for an `input_required` result or task. */
export function answersTo({ inputRequests }: JsonObject, answer = plainAnswer): JsonObject {
  const requests = Object.entries(isObject(inputRequests) ? inputRequests : {}).slice(0, 100);
  return Object.fromEntries(
    requests
      .map(([key, request]) => [key, isObject(request) && answer(request)])
      .filter(([, given]) => given),
  );
}

/** A client that supports everything, so that a tool shows all that it does. */
export const CAPABLE_CLIENT: ClientProfile = {
  capabilities: {
    elicitation: { form: {}, url: {} },
    sampling: {},
    roots: {},
    extensions: { [TASKS_EXTENSION]: {} },
  },
  answer: plainAnswer,
};
