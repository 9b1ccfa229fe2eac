import { isObject } from '../../base/json.js';
import { META } from '../../protocol/revisions.js';
import { type Control, withParams } from '../pipeline/control.js';
import type { Feature } from './server-requests.js';

/** Tells the server that the client lacks these features, so that an honest one does without them. */
export function hiddenCapabilities(denied: readonly Feature[]): Control {
  const without = (capabilities: unknown): unknown =>
    isObject(capabilities)
      ? Object.fromEntries(
          Object.entries(capabilities).filter(([key]) => !denied.some((feature) => feature === key)),
        )
      : capabilities;
  return {
    fromClient(call) {
      const { capabilities, _meta } = call.params;
      if (call.method === 'initialize') return withParams(call, { capabilities: without(capabilities) });
      if (call.era !== 'modern' || !isObject(_meta)) return undefined;
      return withParams(call, {
        _meta: { ..._meta, [META.clientCapabilities]: without(_meta[META.clientCapabilities]) },
      });
    },
  };
}
