import type { JsonObject } from '../../base/json.js';
import { type Member, membersOf } from '../../protocol/json-source.js';
import { parseStrict } from '../../protocol/strict-json.js';
import type { Tree } from './tree.js';

/** Finding a place reads the text once for each level above it. */
const MAX_DEPTH = 32;

function treeOf(text: string, value: unknown, { start, end, keyStart }: Member): Tree {
  let children: Map<string, Tree> | undefined;
  return {
    value,
    offset: start,
    end,
    keyOffset: keyStart,
    get children() {
      if (typeof value !== 'object' || value === null) return undefined;
      children ??= new Map(
        Array.from(membersOf(text, start), ([key, member]) => [
          String(key),
          treeOf(text, (value as JsonObject)[key], member),
        ]),
      );
      return children;
    },
  };
}

/**
 * Reads JSON that has no quirk and no error, several times as fast as the reader that can name those.
 * Places are worked out only where they are asked for.
 */
export function plainJsonTree(text: string): Tree | undefined {
  const parsed = parseStrict(text, MAX_DEPTH);
  if (!('value' in parsed)) return undefined;
  const root = { start: text.search(/\S/), end: text.trimEnd().length, keyStart: undefined };
  return treeOf(text, parsed.value, root);
}
