import { type Column, longest } from '../columns.js';
import { differences, gcd, readings } from '../numerals.js';
import { firstOf, type Part, range } from '../part.js';
import { generatorPart } from './follow.js';

/** A generator whose latest outputs are its whole state. */
interface Recurrence {
  pattern: string;
  name: string;
  /** The next output, from the latest ones, of which there are `order`. */
  next(latest: readonly bigint[]): bigint;
  order?: number;
}

const LCG = { pattern: 'lcg', name: 'a linear congruential generator' };
const MAX_GAP = 64;
const MAX_SOLVED = 48;
const u32 = (value: bigint): bigint => BigInt.asUintN(32, value);
const u64 = (value: bigint): bigint => BigInt.asUintN(64, value);

function mod(value: bigint, modulus: bigint): bigint {
  return ((value % modulus) + modulus) % modulus;
}

/** The `x` for which `factor * x` leaves `product`, by Euclid's extended algorithm. */
function divide(product: bigint, factor: bigint, modulus: bigint): bigint {
  let [remainder, next, x, nextX] = [mod(factor, modulus), modulus, 1n, 0n];
  while (next !== 0n)
    [remainder, next, x, nextX] = [next, remainder % next, nextX, x - (remainder / next) * nextX];
  return mod(x * (product / remainder), modulus);
}

function lcg(multiplier: bigint, increment: bigint, modulus: bigint): Recurrence {
  const next = ([x = 0n]: readonly bigint[]): bigint => (multiplier * x + increment) % modulus;
  return multiplier === 1n
    ? { pattern: 'counter', name: 'a counter that wraps round', next }
    : { ...LCG, next };
}

/** Shifts to the left are positive. With `signed`, those to the right copy the sign, as JavaScript's `>>` does. */
function shifted(value: bigint, bits: number, shifts: readonly bigint[], signed = false): bigint {
  return shifts.reduce(
    (x, shift) => BigInt.asUintN(bits, x ^ ((signed ? BigInt.asIntN(bits, x) : x) << shift)),
    value,
  );
}

function xorshift(next: Recurrence['next'], order = 1): Recurrence {
  return { pattern: 'xorshift', name: 'a xorshift generator', next, order };
}

const STAR = 0x2545f4914f6cdd1dn;
const UNSTAR = divide(1n, STAR, 1n << 64n);
const SPLITMIX = [0xbf58476d1ce4e5b9n, 0x94d049bb133111ebn] as const;
const UNSPLITMIX = SPLITMIX.map((factor) => divide(1n, factor, 1n << 64n));

function splitMixState(output: bigint): bigint {
  const unshift = (x: bigint, shift: bigint): bigint => x ^ (x >> shift) ^ (x >> (2n * shift));
  const middle = unshift(u64(unshift(output, 31n) * (UNSPLITMIX[1] ?? 0n)), 27n);
  return unshift(u64(middle * (UNSPLITMIX[0] ?? 0n)), 30n);
}

/** The state is a counter with a step of its own, which two outputs give away. */
function splitMix64([first = 0n, second = 0n]: readonly bigint[]): bigint {
  const state = u64(2n * splitMixState(second) - splitMixState(first));
  const mixed = u64(shifted(state, 64, [-30n]) * SPLITMIX[0]);
  return shifted(u64(shifted(mixed, 64, [-27n]) * SPLITMIX[1]), 64, [-31n]);
}

/** The C standard's example as scripts often copy it: the product overflows a double and is rounded. */
function roundedLcg(modulus: number): Recurrence {
  return { ...LCG, next: ([x = 0n]) => BigInt((Number(u32(x)) * 1103515245 + 12345) % modulus) };
}

const KNOWN: readonly Recurrence[] = [
  lcg(1103515245n, 12345n, 1n << 31n),
  lcg(1664525n, 1013904223n, 1n << 32n),
  roundedLcg(2 ** 31),
  roundedLcg(2 ** 32),
  lcg(16807n, 0n, 2147483647n),
  lcg(48271n, 0n, 2147483647n),
  lcg(6364136223846793005n, 1442695040888963407n, 1n << 64n),
  xorshift(([x = 0n]) => shifted(x, 32, [13n, -17n, 5n])),
  xorshift(([x = 0n]) => shifted(x, 32, [13n, -17n, 5n], true)),
  xorshift(([x = 0n]) => shifted(x, 64, [13n, -7n, 17n])),
  xorshift(([x = 0n]) => shifted(x, 64, [21n, -35n, 4n])),
  xorshift(([x = 0n]) => shifted(x, 64, [-12n, 25n, -27n])),
  xorshift(([x = 0n]) => u64(shifted(u64(x * UNSTAR), 64, [-12n, 25n, -27n]) * STAR)),
  xorshift(([x = 0n, , , w = 0n]) => u32(w ^ (w >> 19n) ^ shifted(x, 32, [11n, -8n])), 4),
  { pattern: 'splitmix', name: 'SplitMix64', next: splitMix64, order: 2 },
];

/** The LCG, if any, behind these values: its modulus divides the determinant of any three consecutive steps. */
function solveLcg(values: readonly bigint[]): Recurrence | undefined {
  const steps = differences(values);
  const determinants = steps.slice(2).map((third, at) => {
    const [first = 0n, second = 0n] = steps.slice(at);
    return (third * first - second ** 2n) / (gcd([first, second, third]) || 1n);
  });
  const possible = (modulus: bigint): boolean => modulus > 1n && values.every((value) => value < modulus);
  // Where another caller drew in between, the determinant is unrelated and is passed over.
  const at = determinants.findIndex(
    (_, at) => at + 1 < determinants.length && possible(gcd(determinants.slice(at, at + 2))),
  );
  if (at < 0) return;
  const modulus = determinants.reduce(
    (known, determinant) => {
      const common = gcd([known, determinant]);
      return possible(common) ? common : known;
    },
    gcd(determinants.slice(at, at + 2)),
  );
  const [first = 0n, second = 0n] = values.slice(at);
  const multiplier = divide(steps[at + 1] ?? 0n, steps[at] ?? 0n, modulus);
  return lcg(multiplier, mod(second - multiplier * first, modulus), modulus);
}

/** Runs the recurrence from each output to the next, across what other callers took. */
function trace(recurrence: Recurrence, outputs: readonly bigint[], perId: number): Part | undefined {
  const order = recurrence.order ?? 1;
  const gaps: number[] = [];
  let misses = 0;
  for (let index = order; index < outputs.length; index++) {
    let latest = outputs.slice(index - order, index);
    const gap = range(1, MAX_GAP).find(() => {
      latest = [...latest.slice(1), recurrence.next(latest)];
      return latest.at(-1) === outputs[index];
    });
    gaps.push(gap ?? Number.POSITIVE_INFINITY);
    if (gap === undefined && ++misses > order + index / 3) return;
  }
  if (gaps.length - misses < 3 || new Set(outputs).size < outputs.length / 2) return;
  const guesses = gaps.slice(-perId).reduce((product, gap) => product * gap);
  const places = outputs.filter((_, index) => index % perId === 0).map(Number);
  return generatorPart(recurrence.pattern, recurrence.name, { places, guesses });
}

/** Ids that are one whole output of a simple generator, or several in a row. */
export function findRecurrence(column: Column): Part | undefined {
  const sequences = readings(column)
    .slice(0, 2)
    .map((values) => {
      const bits = values.every((value) => BigInt.asIntN(32, value) === value) ? 32 : 64;
      return { outputs: values.map((value) => (value < 0n ? BigInt.asUintN(bits, value) : value)), perId: 1 };
    });
  for (const digits of [8, 16]) {
    const perId = longest(column) / digits;
    if (perId < 2 || !column.every((text) => text.length === perId * digits && /^([\da-f]{8})+$/i.test(text)))
      continue;
    const words = column.flatMap((text) => range(0, perId, digits).map((at) => text.slice(at, at + digits)));
    if (Number.isInteger(perId)) sequences.push({ outputs: words.map((hex) => BigInt(`0x${hex}`)), perId });
  }
  return firstOf(sequences, ({ outputs, perId }) => {
    const solved = solveLcg(outputs.slice(0, -perId).slice(0, MAX_SOLVED));
    return firstOf(solved ? [...KNOWN, solved] : KNOWN, (recurrence) => trace(recurrence, outputs, perId));
  });
}
