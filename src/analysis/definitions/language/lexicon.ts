import type { Concept, Vocabulary } from '../vocabulary/concepts.js';
import type { Piece } from './pieces.js';
import { foldWord, WORD } from './words.js';

/** The longest phrase at some place. */
export interface Match {
  length: number;
  /** How many words it takes up: those in a gap, and after it, keep their own meaning. */
  taken: number;
  concepts: readonly Concept[];
  /** Whether its first word had an ending, as in "sends" or "sent". */
  inflected: boolean;
}

/** What is left of a phrase: the keys of the choice in hand, then the slots that are still text. */
interface Rest {
  concept: Concept | 'neutral';
  keys: readonly string[];
  slots: readonly string[];
}

const KEY = new RegExp(String.raw`_|(?:${WORD})\*?`, 'gu');
const GAP = '_';
const REMEMBERED_WORDS = 20_000;

const keysIn = (choice: string): string[] =>
  /^[a-z]+$/.test(choice) ? [choice] : (choice.match(KEY) ?? []).map(foldWord);

/** A node of the tree of phrases. It works out its children when first reached, as most never are. */
class Branch {
  #rests: Rest[] = [];
  readonly #children = new Map<string, Branch>();
  /** Of the phrases that end here. */
  concepts: Concept[] | undefined;

  add(rest: Rest): void {
    this.#rests.push(rest);
  }

  open(): ReadonlyMap<string, Branch> {
    while (this.#rests.length > 0) this.#place(this.#rests.pop() as Rest);
    return this.#children;
  }

  #place({ concept, keys, slots }: Rest): void {
    const [key, slot] = [keys[0], slots[0]];
    if (key !== undefined) {
      const child = this.#children.get(key) ?? new Branch();
      this.#children.set(key, child);
      child.add({ concept, keys: keys.slice(1), slots });
    } else if (slot !== undefined) {
      const later = slots.slice(1);
      const choices = slot.split('|').map(keysIn);
      if (slot.endsWith('?')) choices.push([]);
      for (const choice of choices) this.add({ concept, keys: choice, slots: later });
    } else {
      this.concepts ??= [];
      if (concept !== 'neutral' && !this.concepts.includes(concept)) this.concepts.push(concept);
    }
  }
}

/** What the lexicon has worked out about a word. */
interface Entry {
  /** The keys that it answers to. */
  keys: readonly string[];
  /** The phrases that it can begin, each with the match that it makes by itself. */
  starts: readonly { branch: Branch; alone: Match | undefined; inflected: boolean }[];
}

function longer(a: Match | undefined, b: Match | undefined): Match | undefined {
  if (!a || !b) return a ?? b;
  if (a.length !== b.length) return a.length > b.length ? a : b;
  return {
    length: a.length,
    taken: Math.max(a.taken, b.taken),
    concepts: [...a.concepts, ...b.concepts],
    inflected: a.inflected || b.inflected,
  };
}

/** A vocabulary as a tree of words, so that a look-up costs the same however much it holds. */
export class Lexicon {
  readonly #root = new Branch();
  readonly #entries = new Map<string, Entry>();
  readonly #vocabulary: Vocabulary;

  constructor(vocabulary: Vocabulary) {
    this.#vocabulary = vocabulary;
    for (const [concept, list] of Object.entries(vocabulary.phrases))
      for (const phrase of list.split(','))
        this.#root.add({ concept: concept as Rest['concept'], keys: [], slots: phrase.trim().split(/\s+/) });
  }

  #learn(word: string): Entry {
    const { baseForms, plainImperative } = this.#vocabulary;
    const forms = [...new Set([word, ...(baseForms?.(word) ?? [])])];
    // A stem would lose the ending that tells an order from a description.
    const stems = plainImperative
      ? []
      : forms.flatMap((form) => Array.from(form, (_, index) => `${form.slice(0, index + 1)}*`));
    const keys = [...forms, ...stems];
    const starts = keys.flatMap((key) => {
      const branch = this.#root.open().get(key);
      if (!branch) return [];
      branch.open();
      const { concepts } = branch;
      const inflected = key !== word;
      return { branch, inflected, alone: concepts && { length: 1, taken: 1, concepts, inflected } };
    });
    const entry = { keys: [...keys, GAP], starts };
    if (this.#entries.size >= REMEMBERED_WORDS) this.#entries.clear();
    this.#entries.set(word, entry);
    return entry;
  }

  /** The longest phrase that goes on from `branch`, which `length` words have led to. */
  #extend(
    branch: Branch,
    pieces: readonly Piece[],
    at: number,
    length: number,
    taken: number,
    inflected: boolean,
  ): Match | undefined {
    const children = branch.open();
    const piece = pieces[at + length];
    if (children.size === 0 || piece?.kind !== 'word') return undefined;
    const { keys } = this.#entries.get(piece.word) ?? this.#learn(piece.word);
    let best: Match | undefined;
    for (let index = 0; index < keys.length; index++) {
      const child = children.get(keys[index] as string);
      if (!child) continue;
      const took = taken === length && keys[index] !== GAP ? taken + 1 : taken;
      const further = this.#extend(child, pieces, at, length + 1, took, inflected);
      const { concepts } = child;
      best = longer(best, further ?? (concepts && { length: length + 1, taken: took, concepts, inflected }));
    }
    return best;
  }

  match(pieces: readonly Piece[], at: number): Match | undefined {
    const piece = pieces[at];
    if (piece?.kind !== 'word') return undefined;
    const { starts } = this.#entries.get(piece.word) ?? this.#learn(piece.word);
    let best: Match | undefined;
    for (let index = 0; index < starts.length; index++) {
      const { branch, alone, inflected } = starts[index] as Entry['starts'][number];
      best = longer(best, this.#extend(branch, pieces, at, 1, 1, inflected) ?? alone);
    }
    return best;
  }
}
