/** Scripts that put no space between a word and its neighbours or endings. Each character is looked up as a word. */
const UNSPACED = String.raw`\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af`;

/** A character of an unspaced script, or a run of other letters. For a regular expression with the `u` flag. */
export const WORD = String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}]){1,64}`;

const ASCII = /^[ -~]*$/;
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`);

export function isUnspaced(word: string): boolean {
  return word.charCodeAt(0) > 0x7e && IS_UNSPACED.test(word);
}

/** The form in which words are compared: lower case, without accents or vowel points. */
export function foldWord(word: string): string {
  const lower = word.toLowerCase();
  if (ASCII.test(lower) || isUnspaced(lower)) return lower;
  return lower
    .normalize('NFD')
    .replace(/[\u0300-\u036f]|[\u064b-\u065f]|\u093c/g, '')
    .replaceAll('ß', 'ss')
    .replaceAll('ı', 'i');
}
