import { setTimeout as sleep } from 'node:timers/promises';
import { isObject, type JsonObject } from '../../base/json.js';
import type { Connection } from '../../client/connection.js';
import type { Exchange } from '../../client/exchange.js';
import { answersTo } from '../answers.js';
import { TASK_TTL_MS } from '../calls.js';
import type { Input } from './inputs.js';
import { expand } from './uri-template.js';

const MAX_ROUNDS = 5;
const POLL_MS = 200;

export interface Request {
  input: Input;
  arguments: JsonObject;
  /** Puts the arguments into a resource URI without encoding them. */
  verbatim?: boolean;
}

/** What the client says when a server asks it something. */
export type Answerer = Parameters<typeof answersTo>[1];

function start(connection: Connection, request: Request, more: JsonObject): Promise<Exchange> {
  const { input, arguments: args, verbatim } = request;
  const { name, execution } = input.tool;
  if (input.kind === 'prompt') return connection.request('prompts/get', { name, arguments: args, ...more });
  if (input.kind === 'resource') {
    const uri = expand(name, args, verbatim).replace(/^file:\/{4}/, 'file:///');
    return connection.request('resources/read', { uri, ...more });
  }
  const needsTask =
    connection.era === 'legacy' && isObject(execution) && execution.taskSupport === 'required';
  return connection.callTool(input.tool, args, needsTask ? { task: { ttl: TASK_TTL_MS } } : more);
}

/** A task of 2026-07-28 holds its result or error once it has ended. */
async function awaitTask(
  connection: Connection,
  taskId: string,
  answer: Answerer,
  timeoutMs: number,
): Promise<Exchange> {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(POLL_MS)) {
    const exchange = await connection.request('tasks/get', { taskId });
    const task = exchange.response?.result ?? {};
    if (task.status === 'input_required')
      await connection.request('tasks/update', { taskId, inputResponses: answersTo(task, answer) });
    else if (task.status !== 'working') {
      if (exchange.response?.result)
        exchange.response.result = isObject(task.result) ? task.result : { isError: true, error: task.error };
      return exchange;
    }
    if (Date.now() < deadline) continue;
    await connection.request('tasks/cancel', { taskId });
    return {
      ...exchange,
      response: undefined,
      failure: { kind: 'timeout', message: 'the task did not end' },
    };
  }
}

/** Sends a request and sees it through its questions and its task. Gives the first request with the last answer. */
export async function complete(
  connection: Connection,
  request: Request,
  answer: Answerer,
  timeoutMs: number,
): Promise<Exchange> {
  const first = await start(connection, request, {});
  let last = first;
  for (let round = 0; last.response?.result?.resultType === 'input_required'; round++) {
    if (round === MAX_ROUNDS) {
      const failure = { kind: 'protocol', message: 'the server kept asking for input' } as const;
      return { ...last, response: undefined, failure };
    }
    const { result } = last.response;
    const more = { requestState: result.requestState, inputResponses: answersTo(result, answer) };
    last = await start(connection, request, more);
  }
  const { task, taskId, resultType } = last.response?.result ?? {};
  if (resultType === 'task' && typeof taskId === 'string')
    last = await awaitTask(connection, taskId, answer, timeoutMs);
  else if (isObject(task) && typeof task.taskId === 'string')
    last = await connection.request('tasks/result', { taskId: task.taskId });
  return { ...last, request: first.request };
}
