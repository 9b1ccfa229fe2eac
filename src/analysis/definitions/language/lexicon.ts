import type { Concept, Vocabulary } from '../vocabulary/concepts.js';
import { Branch } from './phrase-tree.js';
import type { Piece } from './pieces.js';
import { remembering } from './remembering.js';

/** The longest phrase at some place. */
export interface Match {
  length: number;
  /** How many words it takes up: those in a gap, and after it, keep their own meaning. */
  taken: number;
  concepts: readonly Concept[];
  /** Whether its first word had an ending, as in "sends" or "sent". */
  inflected: boolean;
}

/** One of the keys that a word answers to in a lexicon. */
export interface Entry {
  key: string;
  /** The phrases that the key begins. */
  start: Branch | undefined;
  /** Whether the key is the word without its ending. */
  inflected: boolean;
  /** The word's next key. */
  next: Entry | undefined;
}

/** A sentence as one lexicon knows it. What is no word has no entry. */
export type Entries = readonly (Entry | undefined)[];

function longer(a: Match | undefined, b: Match | undefined): Match | undefined {
  if (!a || !b) return a ?? b;
  if (a.length !== b.length) return a.length > b.length ? a : b;
  return {
    length: a.length,
    taken: Math.max(a.taken, b.taken),
    concepts: a.concepts.concat(b.concepts),
    inflected: a.inflected || b.inflected,
  };
}

/** The longest phrase that ends in `branch` or goes on from it, once the words from `at` to `next` have led there. */
function phraseFrom(
  branch: Branch,
  entries: Entries,
  at: number,
  next: number,
  end: number,
  taken: number,
  inflected: boolean,
): Match | undefined {
  const { children, gap, concepts } = branch.open();
  const entry = next < end ? entries[next] : undefined;
  let best: Match | undefined;
  if (entry !== undefined && children !== undefined) {
    const took = taken === next - at ? taken + 1 : taken;
    for (let form: Entry | undefined = entry; form; form = form.next) {
      const child = children.get(form.key);
      if (child) best = longer(best, phraseFrom(child, entries, at, next + 1, end, took, inflected));
    }
  }
  if (entry !== undefined && gap !== undefined)
    best = longer(best, phraseFrom(gap, entries, at, next + 1, end, taken, inflected));
  return best ?? (concepts && { length: next - at, taken, concepts, inflected });
}

/** The longest phrase that begins at `at`, and goes no further than `end`. */
export function longestPhrase(entries: Entries, at: number, end: number): Match | undefined {
  let best: Match | undefined;
  for (let form = entries[at]; form; form = form.next) {
    if (form.start) best = longer(best, phraseFrom(form.start, entries, at, at + 1, end, 1, form.inflected));
  }
  return best;
}

/** A vocabulary as a tree of words, so that a look-up costs the same however much it holds. */
export class Lexicon {
  readonly #root: Branch;
  readonly #entryOf = remembering((word) => this.lookUp(word));
  readonly #vocabulary: Vocabulary;

  constructor(vocabulary: Vocabulary) {
    this.#vocabulary = vocabulary;
    this.#root = Branch.rootOf(vocabulary);
  }

  #keysOf(word: string): string[] {
    const { baseForms, plainImperative } = this.#vocabulary;
    const keys = [word];
    const bases = baseForms?.(word) ?? [];
    for (let at = 0; at < bases.length; at++)
      if (!keys.includes(bases[at] as string)) keys.push(bases[at] as string);
    // A stem would lose the ending that tells an order from a description.
    if (plainImperative) return keys;
    return keys.concat(keys.flatMap((form) => Array.from(form, (_, at) => `${form.slice(0, at + 1)}*`)));
  }

  /** Works a word out afresh. */
  lookUp(word: string): Entry | undefined {
    const keys = this.#keysOf(word);
    let next: Entry | undefined;
    for (let at = keys.length - 1; at >= 0; at--) {
      const key = keys[at] as string;
      next = { key, start: this.#root.children?.get(key), inflected: at > 0, next };
    }
    return next;
  }

  entriesOf(pieces: readonly Piece[]): Entries {
    return pieces.map(({ kind, word }) => (kind === 'word' ? this.#entryOf(word) : undefined));
  }
}
