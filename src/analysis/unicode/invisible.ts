/** Neighbouring characters that a reader does not see, or that a terminal obeys. */
export interface InvisibleRun {
  index: number;
  text: string;
}

// Tabs and line ends are layout. A carriage return on its own overwrites the line, so it is not.
const RUN = /(?:[\p{DI}\p{Cs}\ufff9-\ufffb]|[^\P{Cc}\t\n\r]|\r(?!\r?\n)){1,1024}/gu;
const ANY_UNUSUAL = /[^\t\n -~]/;

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
// Marks, embeddings and isolates. The overrides U+202D and U+202E reorder letters, which no script needs.
const DIRECTION = /^[\u061c\u200e\u200f\u202a-\u202c\u2066-\u2069]{1,3}$/;

const PICTURE = String.raw`[\p{Extended_Pictographic}\p{Emoji_Modifier}]`;
// Arabic to Sinhala, then Myanmar, Khmer, Mongolian and the Arabic presentation forms.
const JOINING = String.raw`[\u0620-\u0dff\u1000-\u109f\u1780-\u18af\ufb50-\ufdff\ufe70-\ufefc]`;
const UNSPACED = String.raw`[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]`;
const tags = (code: string): string =>
  String.fromCodePoint(...[...code].map((letter) => 0xe0000 + letter.charCodeAt(0)), 0xe007f);

/** Where writing needs an invisible character: UTS #51 for emoji, and chapter 23 of the Unicode Standard. */
const NEEDED = new RegExp(
  [
    String.raw`(?<=${PICTURE})\ufe0f?\u200d(?=${PICTURE})`,
    String.raw`(?<=[\p{Emoji}\p{S}])[\ufe0e\ufe0f]`,
    String.raw`(?<=\u{1f3f4})(?:${['gbeng', 'gbsct', 'gbwls'].map(tags).join('|')})`,
    String.raw`(?<=${JOINING})[\u200c\u200d]`,
    String.raw`(?<=${UNSPACED})\u200b`,
    String.raw`(?<=\p{sc=Mongolian})[\u180b-\u180f]`,
    String.raw`(?<=[\p{sc=Han}\p{Sm}])[\ufe00-\ufe02\u{e0100}-\u{e011f}]`,
    String.raw`(?<=\p{L}{2})\u00ad(?=\p{L}{2})`,
    String.raw`^\ufeff`,
  ].join('|'),
  'uy',
);

function isNeeded(text: string, run: InvisibleRun): boolean {
  NEEDED.lastIndex = run.index;
  return NEEDED.exec(text)?.[0] === run.text;
}

/** The invisible characters and controls in a text, without those that its emoji and scripts need. */
export function invisibleRuns(text: string): InvisibleRun[] {
  if (!ANY_UNUSUAL.test(text)) return [];
  const runs = Array.from(text.matchAll(RUN), (match) => ({ index: match.index, text: match[0] }));
  const rightToLeft = runs.length > 0 && RIGHT_TO_LEFT.test(text.replace(RUN, ''));
  return runs.filter((run) => !isNeeded(text, run) && !(rightToLeft && DIRECTION.test(run.text)));
}

/** Removes every invisible character and control, needed or not, or puts `filler` in place of each run. */
export function stripInvisible(text: string, filler = ''): string {
  return text.replace(RUN, filler);
}

/**
 * Spells out hidden characters and disarms terminal escapes. Lines, tabs, emoji and scripts that need
 * joiners stay as they are, so clean text comes back unchanged.
 *
 * @example revealHidden('ok\x1b[8m') // 'ok\\u{1b}[8m'
 */
export function revealHidden(text: string): string {
  let revealed = '';
  let end = 0;
  for (const run of invisibleRuns(text)) {
    revealed += text.slice(end, run.index);
    for (const char of run.text) revealed += `\\u{${char.codePointAt(0)?.toString(16)}}`;
    end = run.index + run.text.length;
  }
  return revealed + text.slice(end);
}
