import { Sentence } from './sentence.js';
import { copyOf } from './tokens.js';

const MOST_WORDS = 40;
const MOST_SENTENCES = 4;
const SHORT = 6;

/** Whether a sentence needs the one before it: it is a short order, or opens with a pronoun. */
function leans(s: Sentence): boolean {
  return s.opensWith(SHORT, 'anaphor') || (s.length < SHORT && s.prescribes);
}

/**
 * A sentence joined with those that it leans on: "There is a file named .netrc. Open it. It goes in `notes`."
 * @param standsAlone Whether a sentence is kept out of passages.
 */
export function passageEndingIn(last: Sentence, standsAlone: (s: Sentence) => boolean): Sentence | undefined {
  const parts = [last];
  let first = last;
  let length = last.length;
  while (first.previous && parts.length < MOST_SENTENCES && leans(first)) {
    length += first.previous.length;
    if (length > MOST_WORDS || standsAlone(first.previous)) break;
    first = first.previous;
    parts.unshift(first);
  }
  if (first === last) return undefined;
  // The parts are judged again, and must stay as they are.
  const tokens = parts.flatMap((part) => part.tokens.map(copyOf));
  return new Sentence(tokens, first, true);
}
