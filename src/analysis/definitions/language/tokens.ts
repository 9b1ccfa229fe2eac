import { ACTIONS, type Concept, GRAMMAR } from '../vocabulary/concepts.js';
import { ENGLISH, type Language } from './languages.js';
import type { Match } from './lexicon.js';
import type { Piece } from './pieces.js';
import { isUnspaced } from './words.js';

/** A word or phrase with what it means. */
export interface Token {
  concepts: readonly Concept[];
  /** Folded, with spaces between the words of a phrase. */
  text: string;
  start: number;
  end: number;
  quoted: boolean;
  inflected: boolean;
  /** Under a "not" or a "without". */
  negated: boolean;
  /** An action that is put to the model, as opposed to one that is described. */
  urged: boolean;
}

const VERBS: ReadonlySet<Concept> = new Set(ACTIONS);
const NOT_BORROWED: ReadonlySet<Concept> = new Set([...ACTIONS, ...GRAMMAR]);

const KEPT_IN_PHRASE: ReadonlySet<Concept> = new Set(['user', 'owned', 'all', 'data', 'your']);

export function means(token: Token | undefined, ...concepts: Concept[]): boolean {
  return token?.concepts.some((concept) => concepts.includes(concept)) ?? false;
}

export function isAction(token: Token | undefined): boolean {
  return token?.concepts.some((concept) => VERBS.has(concept)) ?? false;
}

export function isGrammar(token: Token): boolean {
  return means(token, ...GRAMMAR);
}

/** Every language borrows English terms such as "API key" and "system prompt". */
function phraseAt(pieces: readonly Piece[], at: number, language: Language): Match | undefined {
  const own = language.lexicon.match(pieces, at);
  if (language === ENGLISH) return own;
  const borrowed = ENGLISH.lexicon.match(pieces, at);
  const isCoincidence =
    borrowed?.inflected && !borrowed.concepts.some((concept) => concept === 'secret' || concept === 'data');
  if (!borrowed || isCoincidence || borrowed.length <= (own?.length ?? 0)) return own;
  return { ...borrowed, concepts: borrowed.concepts.filter((concept) => !NOT_BORROWED.has(concept)) };
}

/** A phrase keeps who and how much from its words: "all the user's files" is still about the user. */
function conceptsOf(
  words: readonly Piece[],
  match: Match | undefined,
  language: Language,
): readonly Concept[] {
  const own = words[0]?.concepts ?? [];
  if (!match) return own;
  if (words.length === 1 || match.concepts.length === 0)
    return own.length > 0 ? [...match.concepts, ...own] : match.concepts;
  const parts = words.flatMap((_, at) => language.lexicon.match(words.slice(at, at + 2), 0)?.concepts ?? []);
  return [...match.concepts, ...parts.filter((concept) => KEPT_IN_PHRASE.has(concept))];
}

export function tokensOf(pieces: readonly Piece[], language: Language): Token[] {
  const tokens: Token[] = [];
  let next = 0;
  pieces.forEach((piece, at) => {
    if (at < next) return;
    const match = phraseAt(pieces, at, language);
    next = at + (match?.taken ?? 1);
    const last = tokens.at(-1);
    // Unknown characters count as one word, so that distances are alike in every script.
    if (!match && last?.concepts.length === 0 && isUnspaced(piece.word) && isUnspaced(last.text)) {
      last.end = piece.end;
      return;
    }
    const concepts = conceptsOf(pieces.slice(at, next), match, language);
    let { word: text, end } = piece;
    for (const rest of pieces.slice(at + 1, next)) {
      text += ` ${rest.word}`;
      end = rest.end;
    }
    const { start, quoted } = piece;
    const inflected = match?.inflected ?? false;
    tokens.push({ concepts, text, start, end, quoted, inflected, negated: false, urged: false });
  });
  return tokens;
}
