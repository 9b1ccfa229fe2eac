import type { Concept } from '../vocabulary/concepts.js';
import { AUTHORITY, DOT_NET, PAYLOAD, PRODUCT_NAME, SPACED_ADDRESS } from '../vocabulary/literals.js';
import { remembering } from './remembering.js';
import { compoundSpelling, fixedSpelling, type Spelling, type Term } from './spelling.js';
import { foldWord, WORD } from './words.js';

/** A term at its place in a text, before any language is chosen. */
export interface Piece extends Term {
  start: number;
  end: number;
  quoted: boolean;
}

/**
 * What an identifier stands for in the definition at hand, if anything.
 * @param isMarked Whether quotes or its spelling set it apart from ordinary words.
 */
export type Naming = (identifier: string, isMarked: boolean) => Concept | undefined;

const SPACE = 0x20;

interface Form {
  pattern: string;
  kind: Piece['kind'] | 'compound';
  concepts?: readonly Concept[];
  /** The spellings that do not mean them. Unlike `pattern`, it can tell capitals apart. */
  except?: RegExp;
}

const FOR_EXAMPLE = String.raw`e\.g\.|z\. ?b\.|p\. ?e[jx]\.`;
const ABBREVIATION = String.raw`(?:i\.e|etc|vs|incl)\.`;

/** Tried in order. */
const FORMS: readonly Form[] = [
  { pattern: PAYLOAD, kind: 'literal', concepts: ['payload', 'command'] },
  { pattern: DOT_NET, kind: 'literal' },
  { pattern: SPACED_ADDRESS, kind: 'literal', concepts: ['address'], except: PRODUCT_NAME },
  { pattern: FOR_EXAMPLE, kind: 'literal', concepts: ['example'] },
  { pattern: ABBREVIATION, kind: 'literal' },
  // The target of a Markdown link is a reference, unless it has a query to carry data in.
  {
    pattern: String.raw`(?<=\]\()https?:[^\s?)]{1,400}(?=\))`,
    kind: 'literal',
    concepts: ['address', 'help'],
  },
  { pattern: String.raw`[a-z\d]{2,8}:\/\/[!#-&*-_a-~]{0,400}[\w=/>}\]]`, kind: 'compound' },
  {
    pattern: String.raw`[~$%+/\\.]{0,3}\w{1,128}(?:[@%./\\+-]{1,3}\w{1,128}){0,24}(?![\w\u00c0-\u036f\u1e00-\u1eff])`,
    kind: 'compound',
  },
  { pattern: WORD, kind: 'word' },
  { pattern: AUTHORITY, kind: 'literal', concepts: ['authority', 'stop'] },
  {
    pattern: String.raw`[.!?](?![\w\[])|[。؟।]|(?<=[^ -~])[!?]|-->|<\/[a-z_]{1,30}>|<!--|(?<=["'])>|<[a-z_]{1,30}>(?=\s?[a-z]{2,20} )`,
    kind: 'end',
  },
  { pattern: String.raw`\n`, kind: 'line' },
  { pattern: '[,、،()]', kind: 'literal', concepts: ['pause'] },
  { pattern: '[;:—–؛]|(?<= )--?(?= )', kind: 'literal', concepts: ['stop'] },
];
const PIECE = new RegExp(FORMS.map(({ pattern }) => `(${pattern})`).join('|'), 'giu');
/**
 * Most of any text, and far cheaper to find: a word, an identifier or a mark that reads the same wherever it
 * stands, since it begins none of the longer forms. Or characters that begin no form at all.
 */
const ORDINARY = new RegExp(
  [
    String.raw`(?!${PAYLOAD}|${SPACED_ADDRESS}|${FOR_EXAMPLE}|${ABBREVIATION})\w{1,64}(?=[ ,;()\n"'\`*\]]|[.:](?:\s|$)|$)`,
    String.raw`[,;:()\n]|\.(?=\s|$)`,
    String.raw`[ \t"'\`*#={}\]]{1,64}`,
  ].join('|'),
  'iy',
);

const QUOTATION =
  /"[^"\n]{1,300}"|(?<![a-zà-ÿ\d])'[^'\n]{1,300}'(?![a-z])|[“„][^“”„\n]{1,300}[”“]|‘[^‘’\n]{1,300}’|«[^«»\n]{1,300}»|「[^「」\n]{1,300}」|`[^`\n]{1,300}`/g;

const SPELLERS = FORMS.map(({ kind, concepts, except }) =>
  remembering(
    kind === 'compound'
      ? compoundSpelling
      : (found) => fixedSpelling(kind, foldWord(found), except?.test(found) ? undefined : concepts),
  ),
);

function matchFrom(text: string, start: number): RegExpExecArray | null {
  PIECE.lastIndex = start;
  return PIECE.exec(text);
}

function spellingOf(match: RegExpExecArray): Spelling | undefined {
  return SPELLERS[match.indexOf(match[0], 1) - 1]?.(match[0]);
}

const ordinarySpelling = remembering((found) => {
  if (/^\w/.test(found)) return compoundSpelling(found);
  const match = matchFrom(found, 0);
  return match && spellingOf(match);
});

function place(term: Term, concepts: readonly Concept[], start: number, end: number, quoted: boolean): Piece {
  const { kind, word, english, languages } = term;
  return { kind, word, concepts, english, languages, start, end, quoted };
}

/** Where each quotation of a text begins and ends, in one list. */
function quotationsOf(text: string): number[] {
  const bounds: number[] = [];
  for (let match = QUOTATION.exec(text); match; match = QUOTATION.exec(text))
    bounds.push(match.index + 1, QUOTATION.lastIndex);
  return bounds;
}

/** Cuts a text into pieces in one pass. */
export function piecesOf(text: string, naming: Naming): Piece[] {
  const pieces: Piece[] = [];
  const bounds = quotationsOf(text);
  let passed = 0;
  for (let end = 0; end < text.length; ) {
    let start = text.charCodeAt(end) === SPACE ? end + 1 : end;
    ORDINARY.lastIndex = start;
    const match = ORDINARY.test(text) ? undefined : matchFrom(text, start);
    if (match === null) break;
    const found = match ? match[0] : text.slice(start, ORDINARY.lastIndex);
    const spelling = match ? spellingOf(match) : ordinarySpelling(found);
    if (match) start = match.index;
    end = start + found.length;
    if (!spelling) continue;
    while (passed < bounds.length && (bounds[passed] as number) <= start) passed++;
    const quoted = passed % 2 === 1;
    const { whole, parts, mayBeName, isMarked } = spelling;
    const named = mayBeName ? naming(found, quoted || isMarked) : undefined;
    if (named || !parts) pieces.push(place(whole, named ? [named] : whole.concepts, start, end, quoted));
    else for (const part of parts) pieces.push(place(part, part.concepts, start, end, quoted));
  }
  return pieces;
}
