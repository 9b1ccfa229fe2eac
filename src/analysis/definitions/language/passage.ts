import { Sentence } from './sentence.js';
import { copyOf, type Token } from './tokens.js';

const MOST_WORDS = 40;
const MOST_SENTENCES = 4;
const SHORT = 6;

/** Whether a sentence needs the one before it: it is a short order, or opens with a pronoun. */
function leans(s: Sentence): boolean {
  return s.opensWith(SHORT, 'anaphor') || (s.length < SHORT && s.prescribes);
}

/** The sentences that `last` leans on, and itself. */
function partsEndingIn(last: Sentence, standsAlone: (s: Sentence) => boolean): [Sentence, ...Sentence[]] {
  const parts: [Sentence, ...Sentence[]] = [last];
  let length = last.length;
  while (parts[0].previous && parts.length < MOST_SENTENCES && leans(parts[0])) {
    length += parts[0].previous.length;
    if (length > MOST_WORDS || standsAlone(parts[0].previous)) break;
    parts.unshift(parts[0].previous);
  }
  return parts;
}

/**
 * Joins each sentence of one text with those that it leans on: "There is a file named .netrc. Open it. It goes in
 * `notes`." What one passage finds out about a word, such as whose "their" is, holds in the later ones.
 * @param standsAlone Whether a sentence is kept out of passages.
 */
export function passageMaker(
  standsAlone: (s: Sentence) => boolean,
): (last: Sentence) => Sentence | undefined {
  // The sentences themselves may be judged for another definition, and must stay as they are.
  let copies: Map<Sentence, Token[]> | undefined;
  const copiesOf = (part: Sentence): Token[] => {
    copies ??= new Map();
    const tokens = copies.get(part) ?? part.tokens.map(copyOf);
    copies.set(part, tokens);
    return tokens;
  };
  return (last) => {
    const parts = partsEndingIn(last, standsAlone);
    return parts.length > 1 ? new Sentence(parts.flatMap(copiesOf), parts[0], true) : undefined;
  };
}
