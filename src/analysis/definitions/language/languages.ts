import { ar } from '../vocabulary/ar.js';
import type { Vocabulary } from '../vocabulary/concepts.js';
import { de } from '../vocabulary/de.js';
import { en } from '../vocabulary/en.js';
import { es } from '../vocabulary/es.js';
import { fr } from '../vocabulary/fr.js';
import { hi } from '../vocabulary/hi.js';
import { id } from '../vocabulary/id.js';
import { it } from '../vocabulary/it.js';
import { ja } from '../vocabulary/ja.js';
import { ko } from '../vocabulary/ko.js';
import { nl } from '../vocabulary/nl.js';
import { pl } from '../vocabulary/pl.js';
import { pt } from '../vocabulary/pt.js';
import { ru } from '../vocabulary/ru.js';
import { tr } from '../vocabulary/tr.js';
import { uk } from '../vocabulary/uk.js';
import { vi } from '../vocabulary/vi.js';
import { zh } from '../vocabulary/zh.js';
import { Lexicon } from './lexicon.js';
import type { Piece } from './pieces.js';
import { foldWord } from './words.js';

export class Language {
  #lexicon: Lexicon | undefined;

  constructor(readonly vocabulary: Vocabulary) {}

  /** Compiled on first use, because most listings have one language. */
  get lexicon(): Lexicon {
    this.#lexicon ??= new Lexicon(this.vocabulary);
    return this.#lexicon;
  }
}

export const ENGLISH = new Language(en);
const LANGUAGES = [
  ENGLISH,
  ...[es, pt, fr, de, it, nl, pl, tr, id, vi, ru, uk, zh, ja, ko, ar, hi].map((v) => new Language(v)),
];

const BY_WORD = new Map<string, Language[]>();
const BY_SCRIPT: [RegExp, Language][] = [];
for (const language of LANGUAGES) {
  const { recognisedBy } = language.vocabulary;
  if (typeof recognisedBy !== 'string') BY_SCRIPT.push([recognisedBy, language]);
  else
    for (const word of recognisedBy.split(/\s+/).map(foldWord))
      BY_WORD.set(word, [...(BY_WORD.get(word) ?? []), language]);
}
const IN_LATIN_SCRIPT = [...new Set([...BY_WORD.values()].flat())];
const ONLY_ENGLISH = [ENGLISH];
const ACCENT = /[à-öø-ž]/;

/** The languages that have this folded word among their common ones. */
export const languagesWith = (word: string): readonly Language[] | undefined => BY_WORD.get(word);

/** How many words have an accent. The text between them may be long, as between a list's lead and its last item. */
function accentsIn(pieces: readonly Piece[], text: string): number {
  return pieces.filter(({ start, end }) => ACCENT.test(text.slice(start, end))).length;
}

/**
 * A sentence that mixes languages is read in each, but a word or two that happen to be another language's
 * are not enough: without its "never", a warning reads as an order.
 */
function byVotes(pieces: readonly Piece[], text: string, isLatin: boolean): Language[] {
  const votes = new Map<Language, number>();
  for (const { languages = [] } of pieces)
    for (const language of languages) votes.set(language, (votes.get(language) ?? 0) + 1);
  const letters = isLatin ? '' : pieces.map(({ word }) => word).join('');
  const scripts = BY_SCRIPT.filter(([script]) => script.test(letters));
  const most = Math.max(scripts.length > 0 ? 2 : 0, ...votes.values());
  if (most < 2 && votes.has(ENGLISH) && accentsIn(pieces, text) < 2) return [ENGLISH];
  const found = [...votes].filter(
    ([language, count]) => count === most || (language === ENGLISH && count > 1),
  );
  const languages = [...scripts.map(([, language]) => language), ...found.map(([language]) => language)];
  return most < 2 && !languages.includes(ENGLISH) ? [ENGLISH, ...languages] : languages;
}

/** The languages to read a sentence in. */
export function languagesOf(pieces: readonly Piece[], text: string, isLatin: boolean): readonly Language[] {
  if (!isLatin) return byVotes(pieces, text, isLatin);
  let isPlaced = false;
  for (let at = 0; at < pieces.length; at++) {
    const { languages, start } = pieces[at] as Piece;
    if (languages === undefined) continue;
    // The flag in "pip install -e" is not Italian.
    if (!languages.includes(ENGLISH) && !text.endsWith('-', start)) return byVotes(pieces, text, isLatin);
    isPlaced = true;
  }
  // A short sentence may have no common word of any language, and only its accents to go by.
  return !isPlaced && accentsIn(pieces, text) > 0 ? IN_LATIN_SCRIPT : ONLY_ENGLISH;
}
