import type { Concept, Vocabulary } from '../vocabulary/concepts.js';
import type { Piece } from './pieces.js';
import { foldWord, WORD } from './words.js';

interface Node {
  next: Map<string, Node>;
  concepts?: Concept[];
}

/** The longest phrase at some place. */
export interface Match {
  length: number;
  /** How many words it takes up: those in a gap, and after it, keep their own meaning. */
  taken: number;
  concepts: readonly Concept[];
  /** Whether its first word had an English ending, as in "sends" or "sent". */
  inflected: boolean;
}

const KEY = new RegExp(String.raw`_|(?:${WORD})\*?`, 'gu');
const ANY_WORD = '_';
const REMEMBERED_WORDS = 20_000;

/** A vocabulary compiled into a tree of words, so that a look-up costs the same however much it holds. */
export class Lexicon {
  readonly #root: Node = { next: new Map() };
  readonly #known = new Set<string>();
  readonly #keys = new Map<string, string[]>();
  readonly #baseForms: (word: string) => string[];

  constructor({ phrases, baseForms }: Vocabulary) {
    this.#baseForms = baseForms ?? (() => []);
    for (const [concept, list] of Object.entries(phrases)) {
      for (const phrase of list.split(',')) {
        for (const node of this.#add(phrase.trim())) {
          node.concepts ??= [];
          if (concept !== 'neutral') node.concepts.push(concept as Concept);
        }
      }
    }
  }

  #add(phrase: string): Node[] {
    let ends = [this.#root];
    for (const slot of phrase.split(/\s+/)) {
      const choices = slot.split('|').map((choice) => (choice.match(KEY) ?? []).map(foldWord));
      const reached = ends.flatMap((node) => choices.map((keys) => this.#descend(node, keys)));
      ends = slot.endsWith('?') ? [...ends, ...reached] : reached;
    }
    return ends.filter((node) => node !== this.#root);
  }

  #descend(from: Node, keys: readonly string[]): Node {
    let node = from;
    for (const key of keys) {
      const next = node.next.get(key) ?? { next: new Map() };
      node.next.set(key, next);
      this.#known.add(key);
      node = next;
    }
    return node;
  }

  /** The keys in the tree that a word answers to. */
  #keysOf(word: string): string[] {
    const remembered = this.#keys.get(word);
    if (remembered) return remembered;
    const candidates = [word, ...this.#baseForms(word)].flatMap((form) => [
      form,
      ...Array.from(form, (_, index) => `${form.slice(0, index + 1)}*`),
    ]);
    const keys = [...new Set(candidates)].filter((key) => this.#known.has(key));
    keys.push(ANY_WORD);
    if (this.#keys.size >= REMEMBERED_WORDS) this.#keys.clear();
    this.#keys.set(word, keys);
    return keys;
  }

  match(pieces: readonly Piece[], at: number): Match | undefined {
    let best: Match | undefined;
    const walk = (node: Node, length: number, taken: number, inflected: boolean): void => {
      const { concepts } = node;
      if (concepts && length > (best?.length ?? 0)) best = { length, taken, concepts, inflected };
      else if (concepts && length === best?.length) {
        best.concepts = [...best.concepts, ...concepts];
        best.taken = Math.max(best.taken, taken);
      }
      const piece = pieces[at + length];
      if (piece?.kind !== 'word' || node.next.size === 0) return;
      for (const key of this.#keysOf(piece.word)) {
        const next = node.next.get(key);
        const takes = taken === length && key !== ANY_WORD;
        if (next)
          walk(next, length + 1, takes ? taken + 1 : taken, length === 0 ? key !== piece.word : inflected);
      }
    };
    walk(this.#root, 0, 0, false);
    return best;
  }
}
