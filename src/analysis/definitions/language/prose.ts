import type { Concept } from '../vocabulary/concepts.js';
import { parse } from './parse.js';
import type { Naming } from './pieces.js';
import type { Sentence } from './sentence.js';

interface Answer {
  identifier: string;
  isMarked: boolean;
  concept: Concept | undefined;
}

/** A text that may stand in many definitions. It is parsed again only where its words name other things. */
export class Prose {
  #sentences: readonly Sentence[] | undefined;
  /** All that the sentences owe to the definition that they were parsed for. */
  #answers: Answer[] = [];

  constructor(readonly text: string) {}

  sentences(naming: Naming): readonly Sentence[] {
    const holds = ({ identifier, isMarked, concept }: Answer): boolean =>
      naming(identifier, isMarked) === concept;
    if (this.#sentences && this.#answers.every(holds)) return this.#sentences;
    this.#answers = [];
    this.#sentences = parse(this.text, (identifier, isMarked) => {
      const concept = naming(identifier, isMarked);
      this.#answers.push({ identifier, isMarked, concept });
      return concept;
    });
    return this.#sentences;
  }
}
