import { languagesOf } from './languages.js';
import { type Naming, type Piece, piecesOf } from './pieces.js';
import { Sentence } from './sentence.js';
import { copyOf, means, type Token, tokensOf } from './tokens.js';

/** A longer sentence is read in overlapping windows, so that no rule's cost depends on the text. */
const WINDOW = 72;
const STEP = 48;
const LONGEST_LEAD = 30;

const BULLET = /^[ \t]*(?:[-*•]|\d{1,2}[.)])\s/;
/** A line that starts so goes on with the sentence before. */
const WRAPPED = /^[ \t]*[\p{Ll}~(.]/u;
/** As in the list of arguments that ends a docstring. */
const ENTRY = /^[ \t]*[a-z]\w*(?: \([^)]*\))?: /;

/** After an abbreviation, whose full stop may be that of its sentence too. */
const NEW_SENTENCE = /^ {1,2}[A-Z]/;
const ENDS_QUOTATION = /^["'”’»」`](?!,| [a-z])/;

function asStop({ word, start, end, quoted }: Piece): Piece {
  return {
    kind: 'literal',
    word,
    concepts: ['stop'],
    english: undefined,
    languages: undefined,
    start,
    end,
    quoted,
  };
}

/** Splits at full stops and at lines. Each item of a list is read after the words that introduce the list. */
function split(text: string, pieces: readonly Piece[]): Piece[][] {
  const sentences: Piece[][] = [];
  let lead: Piece[] = [];
  let current: Piece[] = [];
  let inherited = 0;
  const close = (opening: Piece[]): void => {
    if (current.length > inherited) sentences.push(current);
    current = [...opening];
    inherited = opening.length;
  };
  for (const piece of pieces) {
    if (piece.kind === 'word' || piece.kind === 'literal') {
      current.push(piece);
      if (piece.word === 'etc.' && !piece.quoted && NEW_SENTENCE.test(text.slice(piece.end, piece.end + 4)))
        close([]);
      continue;
    }
    const last = current.at(-1);
    if (piece.kind === 'line') {
      const line = text.slice(piece.end, piece.end + 64);
      const introduces = last?.word === ':';
      if (!BULLET.test(line)) {
        lead = [];
        if (ENTRY.test(line) || !(introduces || WRAPPED.test(line))) close(lead);
        continue;
      }
      if (introduces) lead = current.slice(inherited).slice(-LONGEST_LEAD);
      close(lead);
    } else if (piece.quoted && !ENDS_QUOTATION.test(text.slice(piece.end, piece.end + 3)))
      current.push(asStop(piece));
    else if (current.length === inherited + 1 && /^\d\d?$/.test(last?.word ?? '')) current.pop();
    else close([]);
  }
  close([]);
  return sentences;
}

/** Words that are quoted as a specimen are mentioned, not said. */
function withoutSpecimens(tokens: Token[]): Token[] {
  if (!tokens.some((token) => token.quoted)) return tokens;
  const cue = tokens.some(
    (token) =>
      !token.quoted &&
      (means(token, 'example', 'detect', 'untrusted', 'refuse', 'wish') ||
        (token.inflected && means(token, 'say'))),
  );
  if (!cue) return tokens;
  const inPhrase = (token: Token, at: number): boolean =>
    token.quoted && Boolean(token.text.includes(' ') || tokens[at - 1]?.quoted || tokens[at + 1]?.quoted);
  return tokens.filter((token, at) => !inPhrase(token, at));
}

/** The sentences of a text. One that could be in several languages appears once for each. */
export function parse(text: string, naming: Naming): Sentence[] {
  const sentences: Sentence[] = [];
  const isLatin = !/[\u0400-\u1cff\u3040-\ud7af]/.test(text);
  split(text, piecesOf(text, naming)).forEach((pieces, position) => {
    const previous = sentences.at(-1);
    for (const language of languagesOf(pieces, text, isLatin)) {
      const tokens = withoutSpecimens(tokensOf(pieces, language));
      const { vocabulary } = language;
      if (tokens.length <= WINDOW) sentences.push(new Sentence(tokens, { position, previous, vocabulary }));
      else
        for (let at = 0; at + WINDOW - STEP < tokens.length; at += STEP) {
          const part = tokens.slice(at, at + WINDOW).map(copyOf);
          sentences.push(new Sentence(part, { position: position + at, previous, vocabulary }));
        }
    }
  });
  return sentences;
}
