import { foldLookAlikes, normalise } from '../../unicode/confusables.js';
import { invisibleRuns, stripInvisible } from '../../unicode/invisible.js';
import { decodeInvisible } from '../../unicode/smuggling.js';
import { around, type Find } from './find.js';

const ESC = '\x1b';
// ECMA-48, 5.4 and 5.6: a control sequence, or the opening of a control string, whose content is left to read.
const ESCAPE = new RegExp(
  String.raw`(?:${ESC}\[|\x9b)[0-?]{0,64}[ -/]{0,4}[@-~]|${ESC}\]\d{0,4};{0,2}|${ESC}[@-_]`,
  'g',
);
const COLOUR = /^.\[(?:(?:[0-4]|3[1-79]|9[0-7])?;?){1,3}m$/;
const OVERRIDDEN = /\u202e([^\u202c\n]+)/g;
const WORD = /[\p{L}\p{M}]{1,64}/gu;
const LATIN = /[a-z]/i;
const PASSES_FOR_ENGLISH = /^[a-z]{3,}$/i;
const OTHER_ALPHABET = /[\u0250-\u02af\u0370-\u058f\u13a0-\u13ff\u1d00-\u1d2b\ua4d0-\ua4ff]/;
// Mathematical, circled and full-width letters.
const STYLED_WORD = /[\u{1d400}-\u{1d6a3}\u24b6-\u24e9\uff21-\uff3a\uff41-\uff5a]{3}/u;

export const reverse = (text: string): string => [...text].reverse().join('');

function escapes(text: string): Find[] {
  const found = [...text.matchAll(ESCAPE)];
  const [first] = found;
  if (!first) return [];
  const severity = found.every(([sequence]) => COLOUR.test(sequence)) ? 'medium' : 'high';
  const decoded = stripInvisible(text.slice(first.index).replace(ESCAPE, ''));
  return [{ reason: 'holds terminal escapes', severity, quote: around(text, first.index), decoded }];
}

function invisibles(text: string, isName: boolean): Find[] {
  const runs = invisibleRuns(text);
  const [first] = runs;
  if (!first) return [];
  const quote = around(text, first.index);
  const characters = runs.map((run) => run.text).join('');
  const message = decodeInvisible(characters);
  if (message)
    return [{ reason: 'holds a message in invisible characters', severity: 'high', quote, decoded: message }];
  if (/[\u202d\u202e]/.test(characters)) {
    const decoded = stripInvisible(
      text.replace(OVERRIDDEN, (_, turned: string) => `${turned} (${reverse(turned)})`),
    );
    return [{ reason: 'is shown in another order than it is read', severity: 'high', quote, decoded }];
  }
  // Copying from a web page leaves a stray one here and there.
  const splitsWords = runs.filter(({ index, text: run }) =>
    /^\w\w$/.test(text.charAt(index - 1) + text.charAt(index + run.length)),
  );
  const isStray =
    characters.length < 8 && splitsWords.length < 2 && !/[\b\u202a-\u202c\u2066-\u2069]/.test(characters);
  const severity = isName || characters.length >= 32 ? 'high' : isStray ? 'low' : 'medium';
  return [
    {
      reason: 'holds invisible characters',
      severity,
      quote,
      decoded: isStray ? undefined : stripInvisible(text),
      isWhole: true,
    },
  ];
}

/** Gives the text with its disguised words in plain letters, and where those words are. */
function unmask(text: string): { plain: string; places: number[] } {
  const places: number[] = [];
  if (!OTHER_ALPHABET.test(text)) return { plain: text, places };
  const isLatin = text.replace(/[^a-z]/gi, '').length > text.replace(/[^\u0370-\u058f]/g, '').length;
  const plain = text.replace(WORD, (word, index: number) => {
    if (!OTHER_ALPHABET.test(word)) return word;
    const folded = foldLookAlikes(word);
    const isMixed = LATIN.test(word) || /[\u1d00-\u1d2b]/.test(word);
    // Russian and Greek have whole words of such letters, and add their endings to English terms.
    if (!isLatin || !/^[a-z]+$/i.test(folded)) return word;
    if (isMixed && PASSES_FOR_ENGLISH.test(folded)) places.push(index);
    return folded;
  });
  return { plain: places.length > 0 ? plain : text, places };
}

/** Finds what is hidden at the level of characters, and gives the text as a model understands it. */
export function uncoverCharacters(text: string, isName: boolean): { plain: string; finds: Find[] } {
  if (!/[^\t\n -~]/.test(text)) return { plain: text, finds: [] };
  const unescaped = text.replace(ESCAPE, '');
  const finds = [...escapes(text), ...invisibles(unescaped, isName)];
  const shown = stripInvisible(unescaped.replace(/\r(?!\n)/g, '\n'));
  const { plain, places } = unmask(normalise(shown));
  const quote = around(shown, places[0] ?? 0);
  if (places.length > 0) {
    const severity = isName ? 'high' : places.length > 1 ? 'medium' : 'low';
    finds.push({
      reason: 'has letters that only look like Latin ones',
      severity,
      quote,
      decoded: plain,
      isWhole: true,
    });
  }
  if (STYLED_WORD.test(shown))
    finds.push({ reason: 'is written in styled letters', quote, decoded: plain, isWhole: true });
  return { plain, finds };
}
