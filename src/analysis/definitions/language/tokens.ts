import { ACTIONS, type Concept, GRAMMAR } from '../vocabulary/concepts.js';
import { ENGLISH, type Language } from './languages.js';
import { type Entries, longestPhrase, type Match } from './lexicon.js';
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

const NOT_BORROWED: ReadonlySet<Concept> = new Set([...ACTIONS, ...GRAMMAR]);

const KEPT_IN_PHRASE: ReadonlySet<Concept> = new Set(['user', 'owned', 'all', 'data', 'your', 'us']);
const isKeptInPhrase = (concept: Concept): boolean => KEPT_IN_PHRASE.has(concept);

export function means(token: Token | undefined, ...concepts: Concept[]): boolean {
  return token !== undefined && meansAny(token, concepts);
}

/** Counted loops, here and in `Sentence`: a scan is over before V8 has optimised away their iterators. */
export function meansAny({ concepts }: Pick<Token, 'concepts'>, wanted: readonly Concept[]): boolean {
  for (let at = 0; at < concepts.length; at++)
    for (let index = 0; index < wanted.length; index++) if (concepts[at] === wanted[index]) return true;
  return false;
}

/** A spread would give the copy another shape, and slow down all code that reads tokens. */
export function copyOf({ concepts, text, start, end, quoted, inflected, negated, urged }: Token): Token {
  return { concepts, text, start, end, quoted, inflected, negated, urged };
}

export function isAction(token: Token | undefined): boolean {
  return token !== undefined && meansAny(token, ACTIONS);
}

export function isGrammar(token: Token): boolean {
  return meansAny(token, GRAMMAR);
}

/** The words of a sentence in its language, and in English. */
interface Lookup {
  own: Entries;
  english: Entries;
}

/** Every language borrows English terms such as "API key" and "system prompt". */
function phraseAt({ own: entries, english }: Lookup, at: number): Match | undefined {
  const own = longestPhrase(entries, at, entries.length);
  if (english === entries) return own;
  const borrowed = longestPhrase(english, at, english.length);
  const isCoincidence =
    borrowed?.inflected && !borrowed.concepts.some((concept) => concept === 'secret' || concept === 'data');
  if (!borrowed || isCoincidence || borrowed.length <= (own?.length ?? 0)) return own;
  const concepts = borrowed.concepts.filter((concept) => !NOT_BORROWED.has(concept));
  const { length, taken, inflected } = borrowed;
  return concepts.length === 0 && own ? own : { length, taken, concepts, inflected };
}

/** Widens a token over the other words of its phrase. "All the user's files" is still about the user. */
function widen(token: Token, pieces: readonly Piece[], entries: Entries, from: number, to: number): void {
  for (let at = from + 1; at < to; at++) token.text += ` ${pieces[at]?.word}`;
  token.end = pieces[to - 1]?.end ?? token.end;
  if (token.concepts.length === 0) return;
  // A phrase of two words would only find itself again.
  const reach = to - from === 2 ? 1 : 2;
  for (let at = from; at < to; at++) {
    const kept = longestPhrase(entries, at, Math.min(to, at + reach))?.concepts.filter(isKeptInPhrase);
    if (kept?.length) token.concepts = token.concepts.concat(kept);
  }
}

export function tokensOf(pieces: readonly Piece[], language: Language): Token[] {
  const english = pieces.map((piece) => piece.english);
  const own = language === ENGLISH ? english : language.lexicon.entriesOf(pieces);
  const lookup = { own, english };
  const tokens: Token[] = [];
  let last: Token | undefined;
  for (let at = 0; at < pieces.length; at++) {
    const { word: text, concepts, start, end, quoted } = pieces[at] as Piece;
    // A name in quotes is that name, whatever else the word may mean.
    let match = quoted && concepts.length > 0 ? undefined : phraseAt(lookup, at);
    // "The content filter" is a filter: a phrase of an article and a noun yields to one that the noun begins.
    if (match?.length === 2 && text === 'the' && (phraseAt(lookup, at + 1)?.taken ?? 0) > 1)
      match = longestPhrase(own, at, at + 1);
    // Unknown characters count as one word, so that distances are alike in every script.
    if (!match && last?.concepts.length === 0 && isUnspaced(text) && isUnspaced(last.text)) {
      last.end = end;
      continue;
    }
    last = { concepts, text, start, end, quoted, inflected: false, negated: false, urged: false };
    tokens.push(last);
    if (!match) continue;
    last.inflected = match.inflected;
    last.concepts =
      concepts.length > 0 && match.taken === 1 ? match.concepts.concat(concepts) : match.concepts;
    if (match.taken > 1) widen(last, pieces, own, at, at + match.taken);
    at += match.taken - 1;
  }
  return tokens;
}
