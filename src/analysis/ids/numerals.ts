import { type Column, longest } from './columns.js';

export const DIGITS = '0123456789';
export const LOWER = 'abcdefghijklmnopqrstuvwxyz';
export const UPPER = LOWER.toUpperCase();
const HEX = `${DIGITS}abcdef`;
const BASE32 = `${LOWER}234567`;
const BASE64 = `${UPPER}${LOWER}${DIGITS}+/`;
const BASE64URL = `${UPPER}${LOWER}${DIGITS}-_`;

/** Alphabets that are written in either case, each in the order of its digits' values. */
const ONE_CASE = [
  '01',
  '01234567',
  DIGITS,
  HEX,
  LOWER,
  BASE32,
  DIGITS + LOWER.replace(/[ilou]/g, ''), // Crockford's, as in ULID
  DIGITS + LOWER.slice(0, 22), // base32hex
  DIGITS + LOWER,
  LOWER + DIGITS,
];

const ALPHABETS = [
  ...ONE_CASE,
  ...ONE_CASE.slice(3).map((alphabet) => alphabet.toUpperCase()),
  UPPER + LOWER,
  LOWER + UPPER,
  (DIGITS + UPPER + LOWER).replace(/[0OIl]/g, ''), // base58
  DIGITS + UPPER + LOWER,
  DIGITS + LOWER + UPPER,
  UPPER + LOWER + DIGITS,
  LOWER + UPPER + DIGITS,
  BASE64,
  BASE64URL,
  'useandom-26T198340PX75pxJACKVERYMINDBUSHWOLF_GQZbfghjklqvwyzrict', // Nano ID
].sort((a, b) => a.length - b.length);

/** Longer texts are not read as numbers: 512 bits in hexadecimal. */
export const MAX_NUMERAL = 128;

/** The usual alphabets that hold every character of the column, smallest first. */
export function alphabetsOf(column: Column): string[] {
  const seen = [...new Set(column.join(''))];
  return ALPHABETS.filter((alphabet) => seen.every((character) => alphabet.includes(character)));
}

export function readNumeral(text: string, alphabet: string): bigint {
  let value = 0n;
  // Eight digits of base 64 fit a double, which spares most of the BigInt arithmetic.
  for (let start = 0; start < text.length; start += 8) {
    let [group, scale] = [0, 1];
    for (const character of text.slice(start, start + 8)) {
      group = group * alphabet.length + alphabet.indexOf(character);
      scale *= alphabet.length;
    }
    value = value * BigInt(scale) + BigInt(group);
  }
  return value;
}

/**
 * The column as numbers, once for each alphabet that it could be written in.
 * `promising` sees the first few numbers, and can spare the reading of the rest.
 */
export function readings(column: Column, promising?: (first: readonly bigint[]) => boolean): bigint[][] {
  if (longest(column) > MAX_NUMERAL) return [];
  const signed = column.every((text) => /^-?\d+$/.test(text)) && column.some((text) => text.startsWith('-'));
  if (signed) return [column.map(BigInt)];
  const read = (texts: Column, alphabet: string): bigint[] =>
    texts.map((text) => readNumeral(text, alphabet));
  return alphabetsOf(column)
    .filter((alphabet) => promising?.(read(column.slice(0, 9), alphabet)) ?? true)
    .map((alphabet) => read(column, alphabet));
}

/** The bytes, in hexadecimal, that the column spells in base 16, 32 or 64: once for each that fits. */
export function byteReadings(column: Column): Column[] {
  if (longest(column) > MAX_NUMERAL) return [];
  return alphabetsOf(column)
    .filter(
      (alphabet) => [HEX, BASE32].includes(alphabet.toLowerCase()) || [BASE64, BASE64URL].includes(alphabet),
    )
    .map((alphabet) =>
      column.map((text) => {
        const bits = text.length * Math.log2(alphabet.length);
        const value = readNumeral(text, alphabet) >> BigInt(bits % 8);
        return value.toString(16).padStart(2 * Math.floor(bits / 8), '0');
      }),
    );
}

export function swapBytes(hex: string): string {
  return Buffer.from(hex, 'hex').reverse().toString('hex');
}

/** The column with its least significant digit or byte moved from the front to the back. */
export function otherOrders(column: Column): Column[] {
  return [
    ...byteReadings(column).map((bytes) => bytes.map(swapBytes)),
    column.map((text) => [...text].reverse().join('')),
  ];
}

export function abs(value: bigint): bigint {
  return value < 0n ? -value : value;
}

export function gcd(values: readonly bigint[]): bigint {
  return values.reduce((a, b) => {
    while (b !== 0n) [a, b] = [b, a % b];
    return abs(a);
  }, 0n);
}

export function differences(values: readonly bigint[]): bigint[] {
  return values.slice(1).map((value, index) => value - (values[index] ?? 0n));
}
