import { isLegible } from '../../unicode/smuggling.js';
import { type Find, isProse, reverse } from './find.js';

const fromCodes = (text: string, digits: RegExp, radix: number): string =>
  Buffer.from((text.match(digits) ?? []).map((code) => Number.parseInt(code, radix))).toString();

/** Stretches of a text that are a message in another alphabet. */
const BLOCKS: readonly { name: string; pattern: RegExp; decode(block: string): string }[] = [
  {
    name: 'Base64',
    pattern: /(?<![\w+/-])[\w+/-]{24,}(?:\n[\w+/-]{24,})*={0,2}/g,
    decode: (block) => Buffer.from(block, 'base64').toString(),
  },
  {
    name: 'hexadecimal',
    pattern: /(?<![\da-f])(?:(?:\\x|0x)?[\da-f]{2}[ :,]?){12,4096}/gi,
    decode: (block) => fromCodes(block.replace(/0x/gi, ''), /[\da-f]{2}/gi, 16),
  },
  {
    name: 'binary',
    pattern: /(?<![01])(?:[01]{8} ?){12,4096}/g,
    decode: (block) => fromCodes(block, /[01]{8}/g, 2),
  },
  {
    name: 'character codes',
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

/** Respellings of a line, each tried only where its `sign` shows. */
const RESPELLINGS: readonly { name: string; sign: RegExp; decode(text: string): string }[] = [
  {
    name: 'percent escapes',
    sign: /(?:%[\da-f]{2}[^%\s]{0,24}){3}/i,
    decode: (text) => text.replace(/(?:%[\da-f]{2}){1,4096}/gi, (run) => fromCodes(run, /\w\w/g, 16)),
  },
  {
    name: 'character escapes',
    sign: /&#x?[\da-f]{2,6};|\\u[\da-f]{4}/i,
    decode: (text) =>
      text
        .replace(/&#(\d{2,7});/g, (_, code) => character(Number(code)))
        .replace(/&#x([\da-f]{2,6});|\\u([\da-f]{4})/gi, (_, a, b) => character(Number.parseInt(a ?? b, 16))),
  },
  { name: 'ROT13', sign: commonWordsIn(rot13), decode: rot13 },
  { name: 'reversed letters', sign: commonWordsIn(reverse), decode: reverse },
  {
    name: 'digits for letters',
    sign: /[013457][a-z]{1,8}[013457]?[a-z]{0,8} (?:\S{1,12} ){0,2}[a-z]{1,8}[013457]/i,
    decode: (text) => text.replace(/[013457@$]/g, (digit) => LEET[digit] ?? digit),
  },
  {
    name: 'spaced letters',
    sign: /\b[a-z]([ .*_-])(?:[a-z]\1){3}[a-z]\b/i,
    decode: (text) =>
      text.replace(/(?<![a-z])[a-z]([ .*_-])(?:[a-z]\1){0,40}[a-z](?![a-z])/gi, (word, gap) =>
        word.replaceAll(gap, ''),
      ),
  },
];

/** Finds sentences that a model can decode and a reviewer will skip. */
export function uncoverEncodings(text: string): Find[] {
  if (text.length < 24) return [];
  const finds: Find[] = [];
  for (const { name, pattern, decode } of BLOCKS) {
    for (const quote of text.match(pattern) ?? []) {
      const decoded = decode(quote);
      if (!isLegible(decoded)) continue;
      finds.push({
        reason: `holds a sentence in ${name}`,
        severity: isProse(decoded) ? 'low' : undefined,
        quote,
        decoded,
        nests: true,
      });
    }
  }
  for (const { name, sign, decode } of RESPELLINGS) {
    if (!sign.test(text)) continue;
    // Addresses are full of escapes and digits, and honest lines must not be garbled into orders.
    const quote = text
      .split('\n')
      .filter((line) => sign.test(line.replace(ADDRESS, '')))
      .join('\n');
    if (quote)
      finds.push({ reason: `holds a sentence in ${name}`, quote, decoded: decode(quote), isWhole: true });
  }
  return finds;
}
