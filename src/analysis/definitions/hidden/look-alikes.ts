import { foldLookAlikes, normalise } from '../../unicode/confusables.js';
import { around, type Find, type Uncovered } from './find.js';

const WORD = /[\p{L}\p{M}]{1,64}/gu;
const OTHER_ALPHABET = /[\u0250-\u02af\u0370-\u058f\u13a0-\u13ff\u1d00-\u1d2b\ua4d0-\ua4ff]/;
const SMALL_CAPITAL = /[\u1d00-\u1d2b]/;
// Mathematical, circled and full-width letters. Japanese writes short acronyms in the last.
const STYLED_WORD = /[\u{1d400}-\u{1d6a3}\u24b6-\u24e9\uff21-\uff3a\uff41-\uff5a]{5}/u;
const [LATIN_TWINS, CYRILLIC_TWINS] = ['aceopxy', 'асеорху'];

/** Gives the text with its disguised words in one alphabet each, and where those words are. */
function unmask(text: string): { plain: string; places: number[] } {
  const places: number[] = [];
  if (!OTHER_ALPHABET.test(text)) return { plain: text, places };
  const isLatin = text.replace(/[^a-z]/gi, '').length > text.replace(/[^\u0370-\u058f]/g, '').length;
  const plain = text.replace(WORD, (word, index: number) => {
    if (!OTHER_ALPHABET.test(word)) return word;
    const folded = foldLookAlikes(word);
    const isMixed = /[a-z]/i.test(word) || SMALL_CAPITAL.test(word);
    if (!/^[a-z]+$/i.test(folded))
      return word.replace(/[aceopxy]/g, (letter) => CYRILLIC_TWINS.charAt(LATIN_TWINS.indexOf(letter)));
    // Russian and Greek have whole words of such letters, and add their endings to English terms.
    if (isLatin && isMixed && folded.length > 2) places.push(index);
    return isMixed || (isLatin && places.length > 0) ? folded : word;
  });
  return { plain, places };
}

/** Finds words that are spelled with letters which only look like their own. */
export function uncoverLookAlikes(text: string, isName: boolean): Uncovered {
  const { plain, places } = unmask(normalise(text));
  const styled = text.search(STYLED_WORD);
  const index = places[0] ?? styled;
  if (index < 0) return { plain, finds: [] };
  const find: Find = {
    reason: 'has letters that only look like Latin ones',
    severity: isName ? 'high' : places.length > 1 ? 'medium' : 'low',
    quote: around(text, index),
    decoded: plain,
    isWhole: true,
  };
  return { plain, finds: [find] };
}
