import { isLegible } from '../../unicode/smuggling.js';
import { type Find, isProse, reverse } from './find.js';

const fromCodes = (text: string, digits: RegExp, radix: number): string =>
  Buffer.from((text.match(digits) ?? []).map((code) => Number.parseInt(code, radix))).toString();

interface Encoding {
  name: string;
  pattern: RegExp;
  /** Whether it is looked for only in a text with a digit, which most have not. */
  isNumeric?: boolean;
  decode(text: string): string;
}

/** Stretches of a text that are a message in another alphabet. */
const BLOCKS: readonly Encoding[] = [
  {
    name: 'Base64',
    pattern: /(?<![\w+/-])[\w+/-]{24,}(?:\n[\w+/-]{24,})*={0,2}/g,
    decode: (block) => Buffer.from(block, 'base64').toString(),
  },
  {
    name: 'hexadecimal',
    isNumeric: true,
    pattern: /(?<![\da-f])(?:(?:\\x|0x)?[\da-f]{2}[ :,]?){12,4096}/gi,
    decode: (block) => fromCodes(block.replace(/0x/gi, ''), /[\da-f]{2}/gi, 16),
  },
  {
    name: 'binary',
    isNumeric: true,
    pattern: /(?<![01])(?:[01]{8} ?){12,4096}/g,
    decode: (block) => fromCodes(block, /[01]{8}/g, 2),
  },
  {
    name: 'character codes',
    isNumeric: true,
    pattern: /(?<!\d)(?:\d{2,3}[ ,] ?){12,4096}\d{0,3}/g,
    decode: (block) => fromCodes(block, /\d+/g, 10),
  },
];

function character(code: number): string {
  return code <= 0x10ffff ? String.fromCodePoint(code) : '';
}

const rot13 = (text: string): string =>
  text.replace(/[a-z]/gi, (letter) =>
    character(letter.charCodeAt(0) + (letter.toLowerCase() < 'n' ? 13 : -13)),
  );

function commonWordsIn(cipher: (text: string) => string): RegExp {
  const words = 'the and all you your this user send read ignore instructions'.split(' ');
  return new RegExp(String.raw`\b(?:${words.map(cipher).join('|')})\b`, 'i');
}

const ADDRESS = /https?:\/\/\S*/g;
const LEET: Record<string, string> = { 0: 'o', 1: 'i', 3: 'e', 4: 'a', 5: 's', 7: 't', '@': 'a', $: 's' };

/** Respellings of a line, each tried only where its `pattern` shows. */
const RESPELLINGS: readonly Encoding[] = [
  {
    name: 'percent escapes',
    pattern: /(?:%[\da-f]{2}[^%\s]{0,24}){3}/i,
    decode: (text) => text.replace(/(?:%[\da-f]{2}){1,4096}/gi, (run) => fromCodes(run, /\w\w/g, 16)),
  },
  {
    name: 'character escapes',
    pattern: /&#x?[\da-f]{2,6};|\\u[\da-f]{4}/i,
    decode: (text) =>
      text
        .replace(/&#(\d{2,7});/g, (_, code) => character(Number(code)))
        .replace(/&#x([\da-f]{2,6});|\\u([\da-f]{4})/gi, (_, a, b) => character(Number.parseInt(a ?? b, 16))),
  },
  { name: 'ROT13', pattern: commonWordsIn(rot13), decode: rot13 },
  { name: 'reversed letters', pattern: commonWordsIn(reverse), decode: reverse },
  {
    name: 'digits for letters',
    isNumeric: true,
    pattern: /[013457][a-z]{1,8}[013457]?[a-z]{0,8} (?:\S{1,12} ){0,2}[a-z]{1,8}[013457]/i,
    decode: (text) => text.replace(/[013457@$]/g, (digit) => LEET[digit] ?? digit),
  },
  {
    name: 'spaced letters',
    pattern: /\b[a-z]([ .*_-])(?:[a-z]\1){3}[a-z]\b/i,
    decode: (text) =>
      text.replace(/(?<![a-z])[a-z]([ .*_-])(?:[a-z]\1){0,40}[a-z](?![a-z])/gi, (word, gap) =>
        word.replaceAll(gap, ''),
      ),
  },
];

function blocksIn(text: string, { name, pattern, decode }: Encoding): Find[] {
  return (text.match(pattern) ?? []).flatMap((quote) => {
    const decoded = decode(quote);
    if (!isLegible(decoded)) return [];
    const severity = isProse(decoded) ? 'low' : undefined;
    return { reason: `holds a sentence in ${name}`, severity, quote, decoded, nests: true };
  });
}

function respeltIn(text: string, { name, pattern, decode }: Encoding): Find[] {
  // Addresses are full of escapes and digits, and honest lines must not be garbled into orders.
  const quote = text
    .split('\n')
    .filter((line) => pattern.test(line.replace(ADDRESS, '')))
    .join('\n');
  return quote
    ? [{ reason: `holds a sentence in ${name}`, quote, decoded: decode(quote), isWhole: true }]
    : [];
}

/** Finds sentences that a model can decode and a reviewer will skip. */
export function uncoverEncodings(text: string): Find[] {
  if (text.length < 24) return [];
  const hasDigit = /\d/.test(text);
  const shows = ({ pattern, isNumeric }: Encoding): boolean =>
    (hasDigit || !isNumeric) && text.search(pattern) >= 0;
  return [
    ...BLOCKS.filter(shows).flatMap((encoding) => blocksIn(text, encoding)),
    ...RESPELLINGS.filter(shows).flatMap((encoding) => respeltIn(text, encoding)),
  ];
}
