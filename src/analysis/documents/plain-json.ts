import type { JsonObject } from '../../base/json.js';
import { type Member, membersOf } from '../../protocol/json-source.js';
import { parseStrict } from '../../protocol/strict-json.js';
import type { Tree } from './tree.js';

/** Finding a place reads the text once for each level above it. */
const MAX_DEPTH = 32;

/** A value that finds the places of its members when it is first asked for them. */
class LazyTree implements Tree {
  readonly offset: number;
  readonly end: number;
  readonly keyOffset: number | undefined;
  readonly #text: string;
  #children: Map<string, Tree> | undefined;

  constructor(
    text: string,
    readonly value: unknown,
    { start, end, keyStart }: Member,
  ) {
    this.#text = text;
    this.offset = start;
    this.end = end;
    this.keyOffset = keyStart;
  }

  get children(): Map<string, Tree> | undefined {
    if (this.#children || typeof this.value !== 'object' || this.value === null) return this.#children;
    this.#children = new Map();
    for (const [key, member] of membersOf(this.#text, this.offset))
      this.#children.set(String(key), new LazyTree(this.#text, (this.value as JsonObject)[key], member));
    return this.#children;
  }
}

/** Reads JSON that has no quirk and no error, several times as fast as the reader that can name those. */
export function plainJsonTree(text: string): Tree | undefined {
  const parsed = parseStrict(text, MAX_DEPTH);
  if (!('value' in parsed)) return undefined;
  const root = { start: text.search(/\S/), end: text.trimEnd().length, keyStart: undefined };
  return new LazyTree(text, parsed.value, root);
}
