import type { Concept, Vocabulary } from '../vocabulary/concepts.js';
import { foldWord, WORD } from './words.js';

/** What is left of a phrase: the keys of the choice in hand, then the slots that are still text. */
interface Rest {
  concept: Concept | 'neutral';
  keys: readonly string[];
  slots: string;
}

const KEY = new RegExp(String.raw`_|(?:${WORD})\*?`, 'gu');
const PLAIN_KEY = /^(?:[a-z]+\*?|_)$/;
const GAP = '_';
const NO_KEYS: readonly string[] = [];

/**
 * A node of the tree of a vocabulary's phrases. A key is a folded word, or a stem with `*`.
 * It works out its children when first opened, as most never are.
 */
export class Branch {
  #rests: Rest[] | undefined = [];
  children: Map<string, Branch> | undefined;
  /** The child that any word leads to. */
  gap: Branch | undefined;
  /** Of the phrases that end here. */
  concepts: Concept[] | undefined;

  static rootOf({ phrases }: Vocabulary): Branch {
    const root = new Branch();
    for (const [concept, list] of Object.entries(phrases))
      for (const slots of list.trim().replace(/\n\s*/g, ' ').split(/, ?/))
        root.#placeSlots(concept as Rest['concept'], slots);
    return root;
  }

  open(): this {
    const rests = this.#rests;
    if (rests === undefined) return this;
    this.#rests = undefined;
    for (let at = 0; at < rests.length; at++) {
      const { concept, keys, slots } = rests[at] as Rest;
      this.#placeKeys(concept, keys, slots);
    }
    return this;
  }

  #placeKeys(concept: Rest['concept'], keys: readonly string[], slots: string): void {
    if (keys.length === 0) this.#placeSlots(concept, slots);
    else this.#pass(keys[0] as string, { concept, keys: keys.slice(1), slots });
  }

  #placeSlots(concept: Rest['concept'], slots: string): void {
    if (slots === '') {
      this.concepts ??= [];
      if (concept !== 'neutral' && !this.concepts.includes(concept)) this.concepts.push(concept);
      return;
    }
    const space = slots.indexOf(' ');
    const slot = space < 0 ? slots : slots.slice(0, space);
    const later = space < 0 ? '' : slots.slice(space + 1);
    const isOptional = slot.endsWith('?');
    const choices = (isOptional ? slot.slice(0, -1) : slot).split('|');
    for (let at = 0; at < choices.length; at++) {
      const choice = choices[at] as string;
      if (PLAIN_KEY.test(choice)) this.#pass(choice, { concept, keys: NO_KEYS, slots: later });
      else this.#placeKeys(concept, (choice.match(KEY) ?? []).map(foldWord), later);
    }
    if (isOptional) this.#placeSlots(concept, later);
  }

  #pass(key: string, rest: Rest): void {
    let child = key === GAP ? this.gap : this.children?.get(key);
    if (child === undefined) {
      child = new Branch();
      if (key === GAP) this.gap = child;
      else this.children = (this.children ?? new Map()).set(key, child);
    }
    child.#rests?.push(rest);
  }
}
