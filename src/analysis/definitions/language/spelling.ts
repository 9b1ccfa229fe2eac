import { wordsOfName } from '../names.js';
import type { Concept } from '../vocabulary/concepts.js';
import { LITERALS } from '../vocabulary/literals.js';
import { ENGLISH, type Language, languagesWith } from './languages.js';
import type { Entry } from './lexicon.js';

/** A word, a literal or a punctuation mark, wherever it stands. */
export interface Term {
  kind: 'word' | 'literal' | 'end' | 'line';
  /** Folded. */
  word: string;
  /** What it means in any language. */
  concepts: readonly Concept[];
  /** Every sentence is read in English, or borrows from it. */
  english: Entry | undefined;
  /** The languages that it is a common word of. */
  languages: readonly Language[] | undefined;
}

/** How some characters read by themselves. */
export interface Spelling {
  whole: Term;
  /** The words that it falls into, unless it is a name. */
  parts: readonly Term[] | undefined;
  /** Whether a definition may have it for the name of an argument or a tool. */
  mayBeName: boolean;
  /** Whether it is spelled like no ordinary word. */
  isMarked: boolean;
}

const NONE: readonly Concept[] = [];
const PLAIN_WORD = /^(?:[A-Za-z][a-z]*|[A-Z]+)$/;
/** From this many words on, an identifier is a sentence with its spaces filled in. */
const SENTENCE_IN_A_NAME = 5;

function termOf(kind: Term['kind'], word: string, concepts = NONE): Term {
  const english = kind === 'word' ? ENGLISH.lexicon.lookUp(word) : undefined;
  return { kind, word, concepts, english, languages: languagesWith(word) };
}

/** Of what is one term in every definition. */
export function fixedSpelling(kind: Term['kind'], word: string, concepts?: readonly Concept[]): Spelling {
  return { whole: termOf(kind, word, concepts), parts: undefined, mayBeName: false, isMarked: false };
}

/** Of ASCII words with the marks of paths, addresses and identifiers between them. */
export function compoundSpelling(text: string): Spelling {
  const lower = text.toLowerCase();
  if (PLAIN_WORD.test(text))
    return { whole: termOf('word', lower), parts: undefined, mayBeName: true, isMarked: false };
  const concepts = LITERALS.find(([pattern]) => pattern.test(text))?.[1];
  if (concepts) return fixedSpelling('literal', lower, concepts);
  const words = wordsOfName(text);
  const isCode =
    /_|^[a-z]+[A-Z]|^\W|\.[a-z]+$/.test(text) && (words.length < SENTENCE_IN_A_NAME || text.includes('/'));
  return {
    whole: termOf('literal', lower),
    parts: isCode ? undefined : words.map((word) => termOf('word', word)),
    mayBeName: true,
    isMarked: /[_-]|[a-z][A-Z]/.test(text),
  };
}
