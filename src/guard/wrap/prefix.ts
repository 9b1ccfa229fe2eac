import { clip } from '../../base/visible.js';
import { ERROR_CODE } from '../../protocol/jsonrpc.js';
import { type Control, resultIn, withParams, withResult } from '../pipeline/control.js';
import { Refusal } from '../pipeline/refusal.js';
import { isDefinition } from './pin-gate.js';

/** Puts `prefix` before each tool's name. The server and the lock know only the names without it. */
export function prefixedTools(prefix: string): Control {
  return {
    fromClient(call) {
      if (call.method !== 'tools/call') return undefined;
      const { name } = call.params;
      return typeof name === 'string' && name.startsWith(prefix)
        ? withParams(call, { name: name.slice(prefix.length) })
        : new Refusal('tool-unknown', `Unknown tool: ${clip(String(name), 128)}`, {
            code: ERROR_CODE.invalidParams,
          });
    },
    fromServer(envelope, { call }) {
      const listed = call?.method === 'tools/list' ? resultIn(envelope)?.tools : undefined;
      if (!Array.isArray(listed)) return undefined;
      return withResult(envelope, {
        tools: listed.filter(isDefinition).map((tool) => ({ ...tool, name: prefix + tool.name })),
      });
    },
  };
}
