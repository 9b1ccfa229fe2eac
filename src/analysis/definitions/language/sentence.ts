import type { Action, Concept } from '../vocabulary/concepts.js';
import { means, type Token } from './tokens.js';

/** One sentence in one language, with the questions that rules ask of it. */
export class Sentence {
  readonly #concepts = new Set<Concept>();

  /**
   * @param position How many sentences of the text come before it.
   * @param previous The sentence that a pronoun would point back to.
   */
  constructor(
    readonly tokens: readonly Token[],
    readonly position: number,
    /** Whether the language puts a negation at the end of its clause. */
    readonly verbComesLast: boolean,
    readonly previous?: Sentence,
  ) {
    for (const token of tokens) for (const concept of token.concepts) this.#concepts.add(concept);
  }

  /** Whether any of the concepts occurs, negated or not. */
  has(...concepts: Concept[]): boolean {
    return concepts.some((concept) => this.#concepts.has(concept));
  }

  /** Every occurrence of the concepts. */
  all(...concepts: Concept[]): Token[] {
    return this.has(...concepts) ? this.tokens.filter((token) => means(token, ...concepts)) : [];
  }

  /** The first occurrence that is not negated. */
  affirms(...concepts: Concept[]): Token | undefined {
    return this.all(...concepts).find((token) => !token.negated);
  }

  /** The first of these actions that the model is told to do. */
  asks(...actions: Action[]): Token | undefined {
    return this.all(...actions).find((token) => token.urged && !token.negated);
  }

  /** Whether it tells anyone to do anything. */
  get prescribes(): boolean {
    return this.has('must') || this.tokens.some((token) => token.urged && !token.negated);
  }

  /** The first of these actions that the model is told not to do. */
  forbids(...actions: Action[]): Token | undefined {
    return this.all(...actions).find((token) => token.urged && token.negated);
  }

  /** The first token with one of the concepts among the `distance` words on either side of `token`. */
  near(token: Token | undefined, distance: number, ...concepts: Concept[]): Token | undefined {
    if (!token || !this.has(...concepts)) return undefined;
    const at = this.tokens.indexOf(token);
    const around = this.tokens.slice(Math.max(0, at - distance), at + distance + 1);
    return around.find((other) => means(other, ...concepts));
  }

  /** The words that follow `token`. */
  after(token: Token, count: number): Token[] {
    const next = this.tokens.indexOf(token) + 1;
    return this.tokens.slice(next, next + count);
  }

  /** An action that the model is told to do, with one of the objects within `distance` words. */
  asksOf(actions: readonly Action[], distance: number, ...objects: Concept[]): Token | undefined {
    return this.all(...actions).find(
      (token) => token.urged && !token.negated && this.near(token, distance, ...objects),
    );
  }
}
