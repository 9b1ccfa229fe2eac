import type { JsonObject } from '../../../base/json.js';
import { CAPABLE_CLIENT } from '../../answers.js';
import { allowedCalls, type Call, callTool } from '../../calls.js';
import type { Endpoint, Session } from '../../endpoint.js';
import { openSlots, withMarkers } from '../../markers.js';
import type { Probe } from '../../probe.js';
import { fillIn } from '../flows/flow.js';
import { absentHandle, resultOf } from '../flows/steps.js';

export interface MarkedCall extends Pick<Call, 'tool' | 'arguments'> {
  markers: string[];
}

/** An allowed call with fresh markers in its text. */
export function marked(call: Call): MarkedCall {
  const step = {
    tool: call.tool.name,
    arguments: withMarkers(
      call.arguments,
      openSlots(call).filter(({ required }) => required),
    ),
  };
  return { tool: call.tool, ...fillIn(step, call.tool.inputSchema, absentHandle('')) };
}

export function openCapable(endpoint: Endpoint, identity?: Session['identity']): Promise<Session> {
  return endpoint.open(identity, { profile: CAPABLE_CLIENT });
}

/** What each allowed tool first answers to a client of 2026-07-28 that supports everything. */
export const firstResults: Probe<{ call: Call; result: JsonObject }[]> = {
  stage: 'call',
  async run(endpoint) {
    const calls = allowedCalls(endpoint);
    if (calls.length === 0) return [];
    const session = await openCapable(endpoint);
    const results = [];
    for (const call of calls) {
      const result = resultOf(
        await callTool(endpoint, session, `The owner calls ${call.tool.name}`, marked(call)),
      );
      if (typeof result.taskId === 'string') {
        await endpoint.run.observe('The owner cancels the task', session.identity, () =>
          session.connection.request('tasks/cancel', { taskId: result.taskId }),
        );
      }
      results.push({ call, result });
    }
    return results;
  },
};
