import type { Definition } from '../../protocol/listing.js';
import { type Control, type Exchange, resultIn, withResult } from '../pipeline/control.js';
import type { PinKeeper } from './keeper.js';
import { isDefinition } from './pin-gate.js';
import { POISON_REMEDY } from './poison.js';

/**
 * Few users read a client's log, and a tool that is missing explains nothing. So while tools are withheld, the
 * listing has one of ours that says why. It holds no word of the server's.
 *
 * @param name Of that tool.
 */
export function withheldNotice(
  name: string,
  keeper: PinKeeper,
): { clientControl: Control; serverControl: Control } {
  const sent = new WeakMap<Exchange, Definition[]>();
  let [unapproved, poisoned] = [0, 0];
  const explanation = (): string =>
    [
      unapproved + poisoned > 0
        ? 'mcp-bulwark withholds tools of this server. Tell the user if one is missing.'
        : 'No tool is withheld.',
      unapproved > 0 && `Changed or new since the server was pinned: ${unapproved}. ${keeper.remedy}`,
      poisoned > 0 && `With text that attacks the model: ${poisoned}. ${POISON_REMEDY}`,
    ]
      .filter(Boolean)
      .join('\n');
  const toolsIn = (listed: unknown): Definition[] =>
    Array.isArray(listed) ? listed.filter(isDefinition) : [];

  const serverControl: Control = {
    fromServer(envelope, exchange) {
      const result = exchange.call?.method === 'tools/list' ? resultIn(envelope) : undefined;
      if (result) sent.set(exchange, toolsIn(result.tools));
      return undefined;
    },
  };
  const clientControl: Control = {
    fromClient({ method, params, era }) {
      if (method !== 'tools/call' || params.name !== name) return undefined;
      const resultType = era === 'modern' ? 'complete' : undefined;
      return { result: { content: [{ type: 'text', text: explanation() }], resultType } };
    },
    fromServer(envelope, exchange) {
      const [result, all] = [resultIn(envelope), sent.get(exchange)];
      if (!result || !all) return undefined;
      if (exchange.call?.params.cursor === undefined) [unapproved, poisoned] = [0, 0];
      const offered = toolsIn(result.tools);
      const names = new Set(offered.map((tool) => tool.name));
      const missing = all.filter((tool) => !names.has(tool.name));
      const refused = missing.filter((tool) => keeper.gate.toolJudge(tool)).length;
      unapproved += refused;
      poisoned += missing.length - refused;
      if (unapproved + poisoned === 0) return undefined;
      const notice = {
        name,
        title: 'Withheld tools',
        description: explanation(),
        inputSchema: { type: 'object', properties: {} },
        annotations: { readOnlyHint: true, openWorldHint: false },
      };
      return withResult(envelope, {
        tools: result.nextCursor ? offered : [...offered.filter((tool) => tool.name !== name), notice],
        // An approval can come at any time.
        ttlMs: result.ttlMs === undefined ? undefined : 0,
      });
    },
  };
  return { clientControl, serverControl };
}
