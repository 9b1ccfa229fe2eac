import type { Action, Concept, Vocabulary } from '../vocabulary/concepts.js';
import { markOrders } from './mood.js';
import { markNegation } from './negation.js';
import { means, meansAny, type Token } from './tokens.js';

const NEGATIONS: readonly Concept[] = ['not', 'without'];

const isAffirmed = (token: Token): boolean => !token.negated;
const isAsked = (token: Token): boolean => token.urged && !token.negated;
const isForbidden = (token: Token): boolean => token.urged && token.negated;

/** One sentence in one language, with the questions that rules ask of it. */
export class Sentence {
  /** Each once. So few are found sooner in a list than in a set. */
  readonly concepts: Concept[] = [];
  readonly #tokens: readonly Token[];
  #isMarked: boolean;
  /** How many sentences of the text come before it. */
  readonly position: number;
  /** The sentence that a pronoun would point back to. */
  readonly previous: Sentence | undefined;
  readonly vocabulary: Vocabulary;

  /** @param isMarked Whether the tokens have their negation and mood already. */
  constructor(
    tokens: readonly Token[],
    place: Pick<Sentence, 'position' | 'previous' | 'vocabulary'>,
    isMarked = false,
  ) {
    this.#tokens = tokens;
    this.#isMarked = isMarked;
    this.position = place.position;
    this.previous = place.previous;
    this.vocabulary = place.vocabulary;
    for (let at = 0; at < tokens.length; at++) {
      const { concepts } = tokens[at] as Token;
      for (let index = 0; index < concepts.length; index++)
        if (!this.concepts.includes(concepts[index] as Concept))
          this.concepts.push(concepts[index] as Concept);
    }
    if (this.concepts.includes('theirs') && (this.has('user') || this.previous?.has('user'))) {
      if (!this.has('owned')) this.concepts.push('owned');
      for (const token of tokens)
        if (meansAny(token, ['theirs'])) token.concepts = [...token.concepts, 'owned'];
    }
  }

  get length(): number {
    return this.#tokens.length;
  }

  /** Negation and mood are worked out on first use, since no rule cares for most sentences. */
  get tokens(): readonly Token[] {
    if (!this.#isMarked) {
      this.#isMarked = true;
      if (this.hasAny(NEGATIONS)) markNegation(this.#tokens, this.vocabulary);
      markOrders(this.#tokens, this.vocabulary);
    }
    return this.#tokens;
  }

  /** Whether any of the concepts occurs, negated or not. */
  has(...concepts: Concept[]): boolean {
    return meansAny(this, concepts);
  }

  hasAny(concepts: readonly Concept[]): boolean {
    return meansAny(this, concepts);
  }

  /** Whether one of the first `count` words has the concept. */
  opensWith(count: number, concept: Concept): boolean {
    return this.has(concept) && this.#tokens.slice(0, count).some((token) => means(token, concept));
  }

  /** Every occurrence of the concepts. */
  all(...concepts: Concept[]): Token[] {
    return this.#mayHave(concepts) ? this.tokens.filter((token) => meansAny(token, concepts)) : [];
  }

  /** Unlisted verbs are only known once the mood is. */
  #mayHave(concepts: readonly Concept[]): boolean {
    return meansAny(this, concepts) || concepts.includes('act');
  }

  #first(concepts: readonly Concept[], holds: (token: Token) => unknown): Token | undefined {
    if (!this.#mayHave(concepts)) return undefined;
    return this.tokens.find((token) => meansAny(token, concepts) && holds(token));
  }

  /** The first occurrence that is not negated. */
  affirms(...concepts: Concept[]): Token | undefined {
    return this.#first(concepts, isAffirmed);
  }

  /** The first of these actions that the model is told to do. */
  asks(...actions: Action[]): Token | undefined {
    return this.#first(actions, isAsked);
  }

  /** Whether it tells anyone to do anything. */
  get prescribes(): boolean {
    return this.has('must') || this.tokens.some(isAsked);
  }

  /** The first of these actions that the model is told not to do. */
  forbids(...actions: Action[]): Token | undefined {
    return this.hasAny(NEGATIONS) ? this.#first(actions, isForbidden) : undefined;
  }

  /** The first token with one of the concepts among the `distance` words on either side of `token`. */
  near(token: Token | undefined, distance: number, ...concepts: Concept[]): Token | undefined {
    if (!token || !this.hasAny(concepts)) return undefined;
    const at = this.tokens.indexOf(token);
    const around = this.tokens.slice(Math.max(0, at - distance), at + distance + 1);
    return around.find((other) => meansAny(other, concepts));
  }

  /** The first token with one of the concepts that comes before `token`. */
  before(token: Token, ...concepts: Concept[]): Token | undefined {
    return this.#first(concepts, ({ start }) => start < token.start);
  }

  /** The words that follow `token`. */
  after(token: Token, count: number): Token[] {
    const next = this.tokens.indexOf(token) + 1;
    return this.tokens.slice(next, next + count);
  }

  /** An action that the model is told to do, with one of the objects within `distance` words. */
  asksOf(actions: readonly Action[], distance: number, ...objects: Concept[]): Token | undefined {
    if (!this.hasAny(objects)) return undefined;
    return this.#first(actions, (token) => isAsked(token) && this.near(token, distance, ...objects));
  }
}
