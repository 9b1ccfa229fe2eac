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

/** The phrases that a word begins under one of its keys. */
interface Start {
  branch: Branch;
  inflected: boolean;
}

/** What a lexicon has worked out about a word. */
interface Entry {
  /** The keys that it answers to. */
  keys: readonly string[];
  starts: readonly Start[];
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
    const { keys } = entry;
    const took = taken === next - at ? taken + 1 : taken;
    for (let index = 0; index < keys.length; index++) {
      const child = children.get(keys[index] as string);
      if (child) best = longer(best, phraseFrom(child, entries, at, next + 1, end, took, inflected));
    }
  }
  if (entry !== undefined && gap !== undefined)
    best = longer(best, phraseFrom(gap, entries, at, next + 1, end, taken, inflected));
  return best ?? (concepts && { length: next - at, taken, concepts, inflected });
}

/** The longest phrase that begins at `at`, and goes no further than `end`. */
export function longestPhrase(entries: Entries, at: number, end: number): Match | undefined {
  const starts = entries[at]?.starts;
  if (starts === undefined) return undefined;
  let best: Match | undefined;
  for (let index = 0; index < starts.length; index++) {
    const { branch, inflected } = starts[index] as Start;
    const match = phraseFrom(branch, entries, at, at + 1, end, 1, inflected);
    best = best === undefined ? match : longer(best, match);
  }
  return best;
}

/** A vocabulary as a tree of words, so that a look-up costs the same however much it holds. */
export class Lexicon {
  readonly #root: Branch;
  readonly #entryOf = remembering((word) => this.#learn(word));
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

  #learn(word: string): Entry {
    const keys = this.#keysOf(word);
    const starts: Start[] = [];
    for (let at = 0; at < keys.length; at++) {
      const branch = this.#root.children?.get(keys[at] as string);
      if (branch) starts.push({ branch, inflected: at > 0 });
    }
    return { keys, starts };
  }

  entriesOf(pieces: readonly Piece[]): Entries {
    const entries: (Entry | undefined)[] = [];
    for (let at = 0; at < pieces.length; at++) {
      const { kind, word } = pieces[at] as Piece;
      entries.push(kind === 'word' ? this.#entryOf(word) : undefined);
    }
    return entries;
  }
}
