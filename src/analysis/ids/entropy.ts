import { type Column, charactersAt, distinct, longest, shortest, trimmed } from './columns.js';
import { type Part, range, sum } from './part.js';

/** An estimate is lowered only for a shortfall that chance gives less than once in 2^20 tries. */
const SURPRISE = 20;

/** The size of the smallest usual character class that covers the text. */
function classSize(characters: string): number {
  const seen = [...new Set(characters)].join('');
  if (/^[01]*$/.test(seen)) return 2;
  if (/^\d+$/.test(seen)) return 10;
  if (/^([\da-f]+|[\dA-F]+)$/.test(seen)) return 16;
  const marks = seen.replace(/[^ -~]|[a-z\d]/gi, '').length;
  return (
    (/\d/.test(seen) ? 10 : 0) +
    (/[a-z]/.test(seen) ? 26 : 0) +
    (/[A-Z]/.test(seen) ? 26 : 0) +
    (marks > 3 ? 33 : marks) +
    (/[^ -~]/.test(seen) ? 161 : 0)
  );
}

/** The most that one character of the column can hold. */
export function characterBits(column: Column): number {
  return Math.log2(classSize(column.join('')));
}

/** The most that the varying characters of the column can hold. */
export function capacity(column: Column): number {
  const varying = trimmed(column);
  return longest(varying) * characterBits(varying);
}

/** Whether `draws` from 2^`bits` equal choices would hardly ever show only `seen` different ones. */
function tooFew(seen: number, draws: number, bits: number): boolean {
  // The chance is at most C(size, seen) * (seen / size)^draws.
  const size = 2 ** Math.min(bits, 1000);
  if (seen >= size) return false;
  const subsets = sum(range(0, seen).map((index) => Math.log2((size - index) / (index + 1))));
  return subsets + draws * Math.log2(seen / size) < -SURPRISE && seen < draws;
}

/** A generous estimate of the pool, in bits, from which `draws` gave `seen` different values. */
export function poolBits(seen: number, draws: number): number {
  const repeats = draws - seen;
  const target = seen + (seen > draws / 3 ? Math.min(repeats / 2, Math.sqrt(repeats)) : 0);
  let size = seen;
  while (size * (1 - (1 - 1 / size) ** draws) < target - 0.25 && size < draws ** 2) size *= 1.02;
  return Math.log2(size);
}

/** The bits in each of these characters: those of their class, unless they clearly use less of it. */
function bitsEach(characters: string): number {
  const counts = new Map<string, number>();
  for (const character of characters) counts.set(character, (counts.get(character) ?? 0) + 1);
  const draws = characters.length;
  const full = Math.log2(classSize([...counts.keys()].join('')));
  const even = tooFew(counts.size, draws, full) ? Math.min(full, poolBits(counts.size, draws)) : full;
  const observed = -sum([...counts.values()].map((count) => (count / draws) * Math.log2(count / draws)));
  // Counted frequencies understate entropy by about (size - 1) / (2 ln 2) bits in all (Miller and Madow).
  const bias = (2 ** even - 1) / (2 * Math.LN2);
  return (even - observed) * draws > 2 * bias + 2 * SURPRISE ? observed + bias / draws : even;
}

/** Adds up the places of a column, aligned at its start or its end. A place that copies another adds nothing. */
function bitsByPlace(column: Column, places: readonly number[], counted: Set<string>): number {
  const full = characterBits(column);
  const showsCopies = column.length * full >= SURPRISE + 2 * Math.log2(places.length + counted.size);
  const narrow: string[] = [];
  const wide: string[] = [];
  for (const place of places) {
    const characters = charactersAt(column, place);
    const seen = new Set(characters).size;
    if (showsCopies && counted.has(characters)) continue;
    counted.add(characters);
    if (!tooFew(seen, column.length, full)) wide.push(characters);
    else if (seen > 1) narrow.push(characters);
  }
  const apart = sum(narrow.map((characters) => poolBits(new Set(characters).size, column.length)));
  const narrowBits = narrow.length > 0 ? Math.min(apart, narrow.length * bitsEach(narrow.join(''))) : 0;
  const overhang = sum(column.map((text) => text.length)) / column.length - places.length;
  return narrowBits + (wide.length + overhang) * (wide.length > 0 ? bitsEach(wide.join('')) : full);
}

/**
 * A stretch that follows no known rule, with an estimate that errs upwards.
 * `counted` gathers the places seen so far in the id, and `limit` is a bound known from the format.
 */
export function unexplained(column: Column, counted: Set<string>, limit = Number.POSITIVE_INFINITY): Part {
  const varying = trimmed(column);
  const width = shortest(varying);
  const fixed = width === longest(varying);
  const spelled = Math.min(
    limit,
    fixed ? limit : bitsByPlace(varying, range(-width, width), new Set()),
    bitsByPlace(varying, range(0, width), counted),
  );
  const seen = distinct(column);
  const pooled = tooFew(seen, column.length, spelled);
  const order = [...new Set(varying)].sort();
  const known = column.indexOf(column.at(-1) ?? '') < column.length - 1;
  return {
    pattern: 'random',
    description: 'characters that follow no known rule',
    bits: pooled ? Math.min(spelled, poolBits(seen, column.length)) : spelled,
    ruled: false,
    guesses: known ? seen : Math.round(2 ** capacity(column)) * (fixed ? 1 : 2),
    values: varying.map((text) => order.indexOf(text)),
    // A few shared hexadecimal digits are more often the work of chance, or of close seeds, than a label.
    texts: longest(column) - longest(varying) <= 3 && /^[\da-f]+$/i.test(column.join('')) ? column : varying,
  };
}
