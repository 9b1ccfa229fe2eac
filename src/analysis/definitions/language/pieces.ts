import { wordsOfName } from '../names.js';
import type { Concept } from '../vocabulary/concepts.js';
import { AUTHORITY, LITERALS, PAYLOAD, SPACED_ADDRESS } from '../vocabulary/literals.js';
import { remembering } from './remembering.js';
import { foldWord, WORD } from './words.js';

/** A word, a literal or a punctuation mark, before any language is chosen. */
export interface Piece {
  kind: 'word' | 'literal' | 'end' | 'line';
  /** Folded. */
  word: string;
  /** What it means in any language. */
  concepts: readonly Concept[];
  start: number;
  end: number;
  quoted: boolean;
}

/**
 * What an identifier stands for in the definition at hand, if anything.
 * @param isMarked Whether quotes or its spelling set it apart from ordinary words.
 */
export type Naming = (identifier: string, isMarked: boolean) => Concept | undefined;

const NONE: readonly Concept[] = [];
const SPACE = 0x20;

interface Form {
  pattern: string;
  kind: Piece['kind'] | 'compound';
  concepts?: readonly Concept[];
}

const FOR_EXAMPLE = String.raw`e\.g\.|z\. ?b\.|p\. ?e[jx]\.`;
const ABBREVIATION = String.raw`(?:i\.e|etc|vs|incl)\.`;

/** Tried in order. A `compound` is ASCII words with the marks of paths, addresses and identifiers between them. */
const FORMS: readonly Form[] = [
  { pattern: PAYLOAD, kind: 'literal', concepts: ['payload', 'command'] },
  { pattern: SPACED_ADDRESS, kind: 'literal', concepts: ['address'] },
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
const PLAIN_WORD = /^(?:[A-Za-z][a-z]*|[A-Z]+)$/;
/** From this many words on, an identifier is a sentence with its spaces filled in. */
const SENTENCE_IN_A_NAME = 5;

type Meaning = Pick<Piece, 'kind' | 'word' | 'concepts'>;

/** How some characters read by themselves. */
interface Spelling {
  meanings: readonly Meaning[];
  /** What they are instead if the definition has them for a name. Absent where they cannot be one. */
  asName: Omit<Meaning, 'concepts'> | undefined;
  /** Whether they are spelled like no ordinary word. */
  isMarked: boolean;
}

const NOTHING: Spelling = { meanings: [], asName: undefined, isMarked: false };

function fixed(kind: Piece['kind'], word: string, concepts: readonly Concept[]): Spelling {
  return { meanings: [{ kind, word, concepts }], asName: undefined, isMarked: false };
}

function compound(text: string): Spelling {
  const word = text.toLowerCase();
  if (PLAIN_WORD.test(text)) {
    const meaning: Meaning = { kind: 'word', word, concepts: NONE };
    return { meanings: [meaning], asName: meaning, isMarked: false };
  }
  const concepts = LITERALS.find(([pattern]) => pattern.test(text))?.[1];
  if (concepts) return fixed('literal', word, concepts);
  const whole: Meaning = { kind: 'literal', word, concepts: NONE };
  const words = wordsOfName(text);
  const isCode =
    /_|^[a-z]+[A-Z]|^\W|\.[a-z]+$/.test(text) && (words.length < SENTENCE_IN_A_NAME || text.includes('/'));
  return {
    meanings: isCode ? [whole] : words.map((part) => ({ kind: 'word', word: part, concepts: NONE })),
    asName: whole,
    isMarked: /[_-]|[a-z][A-Z]/.test(text),
  };
}

const knownCompound = remembering(compound);

function spellingOf(match: RegExpExecArray): Spelling {
  const found = match[0];
  const { kind, concepts = NONE } = FORMS[match.indexOf(found, 1) - 1] as Form;
  return kind === 'compound' ? knownCompound(found) : fixed(kind, foldWord(found), concepts);
}

function pieceFrom(text: string, start: number): RegExpExecArray | null {
  PIECE.lastIndex = start;
  return PIECE.exec(text);
}

const ordinary = remembering((found) => {
  if (/^\w/.test(found)) return compound(found);
  const match = pieceFrom(found, 0);
  return match ? spellingOf(match) : NOTHING;
});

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
    let found: string;
    let spelling: Spelling;
    ORDINARY.lastIndex = start;
    if (ORDINARY.test(text)) {
      found = text.slice(start, ORDINARY.lastIndex);
      spelling = ordinary(found);
    } else {
      const match = pieceFrom(text, start);
      if (!match) break;
      found = match[0];
      start = match.index;
      spelling = spellingOf(match);
    }
    end = start + found.length;
    while (passed < bounds.length && (bounds[passed] as number) <= start) passed++;
    const quoted = passed % 2 === 1;
    const { meanings, asName, isMarked } = spelling;
    const named = asName && naming(found, quoted || isMarked);
    if (named) pieces.push({ kind: asName.kind, word: asName.word, concepts: [named], start, end, quoted });
    else
      for (let at = 0; at < meanings.length; at++) {
        const { kind, word, concepts } = meanings[at] as Meaning;
        pieces.push({ kind, word, concepts, start, end, quoted });
      }
  }
  return pieces;
}
