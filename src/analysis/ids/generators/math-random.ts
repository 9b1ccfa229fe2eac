import type { Column } from '../columns.js';
import { firstOf, type Part, range } from '../part.js';
import {
  CERTAIN_BITS,
  follow,
  generatorPart,
  recorded,
  type Stream,
  startingSamples,
  type Trail,
} from './follow.js';
import { BitEquations, UNKNOWNS } from './gf2.js';
import type { Draw, Spelling } from './spellings.js';

// V8's Math.random is xorshift128+ without the addition, so each output bit is a linear function of the 128
// state bits. It fills a cache of 64 outputs and hands them out last first (src/numbers/math-random.cc).
const CACHE = 64;
const MAX_OUTPUTS = 3 * CACHE;
/** The leading bits of an output that are used as equations. */
const TOP_BITS = 42;
/** Equations beyond those that fix the state: a wrong guess survives each with a chance of one half. */
const SPARE = 24;
/** Outputs that the server may draw for other purposes between two ids. */
const STRIDES = [0, 1, 2, 3, 4];
const MAX_STARTS = 12;

/** The output's number in the order of generation, for the `index`th handed out since a cache was filled. */
function generated(index: number): number {
  return index ^ (CACHE - 1);
}

let coefficients: Int32Array | undefined;

/** For each output and each of its leading bits, the state bits whose sum it is. */
function outputCoefficients(): Int32Array {
  const table = new Int32Array(MAX_OUTPUTS * TOP_BITS * 4);
  // The generator is run on symbols: each state bit holds, 32 at a time, the unknowns that it sums.
  for (let word = 0; word < 4; word++) {
    const half = (from: number): Int32Array =>
      Int32Array.from({ length: 64 }, (_, bit) => ((from + bit) >> 5 === word ? 1 << bit : 0));
    let [first, second] = [half(0), half(64)];
    for (let output = 0; output < MAX_OUTPUTS; output++) {
      for (let bit = 63; bit >= 23; bit--) first[bit] = (first[bit] ?? 0) ^ (first[bit - 23] ?? 0);
      for (let bit = 0; bit < 64; bit++) {
        const shifted = (bit < 47 ? (first[bit + 17] ?? 0) : 0) ^ (bit < 38 ? (second[bit + 26] ?? 0) : 0);
        first[bit] = (first[bit] ?? 0) ^ (second[bit] ?? 0) ^ shifted;
      }
      [first, second] = [second, first];
      for (let bit = 0; bit < TOP_BITS; bit++)
        table[(output * TOP_BITS + bit) * 4 + word] = first[63 - bit] ?? 0;
    }
  }
  return table;
}

function xorshift128(state: bigint): () => bigint {
  let first = BigInt.asUintN(64, state);
  let second = state >> 64n;
  return () => {
    const mixed = BigInt.asUintN(64, first ^ (first << 23n));
    first = second;
    second ^= mixed ^ (mixed >> 17n) ^ (second >> 26n);
    return first;
  };
}

/** Output number, bit number from the top, and that bit's value. */
type Clue = readonly [number, number, number];

/** The leading bits that every output which gives this draw has in common. */
function cluesOf({ value, radix, mask }: Draw, output: number): Clue[] {
  const clues: Clue[] = [];
  for (let bit = 0, scale = 2; bit < TOP_BITS; bit++, scale *= 2) {
    const low = Math.floor((value / radix) * scale);
    if (low !== Math.ceil(((value + 1) / radix) * scale) - 1) break;
    if (mask === undefined || Math.floor((mask / radix) * scale) % 2) clues.push([output, bit, low % 2]);
  }
  return clues;
}

const equations = new BitEquations();

function assume(output: number, bit: number, value: number): boolean {
  coefficients ??= outputCoefficients();
  return equations.add(coefficients, (generated(output) * TOP_BITS + bit) * 4, value);
}

/**
 * Enough clues to fix the state, from the samples before the last. With `check`, only if they agree with each
 * other as outputs of one filling of the cache.
 */
function gather(spelling: Spelling, first: number, stride: number, check: boolean): Clue[] | undefined {
  const clues: Clue[] = [];
  let output = 0;
  let spare = 0;
  equations.clear();
  for (const draws of spelling.draws.slice(first, -1)) {
    for (const draw of draws) {
      if (output >= MAX_OUTPUTS - CACHE) return;
      for (const clue of cluesOf(draw, output++)) {
        clues.push(clue);
        if (!assume(clue[0], clue[1], check ? clue[2] : 0)) return;
        if (equations.rank === UNKNOWNS && spare++ === SPARE) return clues;
      }
    }
    output += stride;
  }
  return undefined;
}

function streamOf(state: bigint): Stream {
  const next = xorshift128(state);
  // Newer versions of V8 keep a 53rd bit, which can show only in the last digits of a fraction.
  const outputs = recorded(() => Number(next() >> 12n) / 2 ** 52);
  return (index) => outputs(generated(index));
}

/** Recovers the state of V8's Math.random from the samples, and follows it to the last. */
export function findMathRandom(column: Column, spelling: Spelling): Part | undefined {
  if (spelling.foreign) return;
  const usual = spelling.unread ?? 0;
  const starts = range(0, Math.min(MAX_STARTS, column.length - 2));
  // Clues that lie within one filling of the cache take a single elimination, so those are looked for first.
  const trail =
    firstOf(starts, (first) => attempt(column, spelling, first, usual, false)) ??
    firstOf(STRIDES, (stride) =>
      firstOf(stride === usual ? [] : starts.slice(0, 4), (first) =>
        attempt(column, spelling, first, stride, false),
      ),
    ) ??
    firstOf(startingSamples(column.length, 2).slice(0, 2), (first) =>
      attempt(column, spelling, first, usual, true),
    ) ??
    firstOf(spelling.common ? STRIDES.slice(1, 3) : [], (stride) =>
      attempt(column, spelling, 0, stride, true),
    );
  return trail && generatorPart('math-random', "JavaScript's Math.random", trail);
}

function attempt(
  column: Column,
  spelling: Spelling,
  first: number,
  stride: number,
  acrossRefill: boolean,
): Trail | undefined {
  const clues = gather(spelling, first, stride, !acrossRefill);
  if (!clues) return;
  const stateAt = (phase: number): bigint | undefined => {
    equations.clear();
    return clues.every((clue) => assume(phase + clue[0], clue[1], clue[2])) ? equations.solve() : undefined;
  };
  // Places in the cache from which the clues do not reach its end all give the same equations.
  const within = Math.max(1, CACHE - (clues.at(-1)?.[0] ?? 0));
  const [trail] = (acrossRefill ? range(within, CACHE - within) : range(0, within))
    .flatMap((phase) => {
      const state = stateAt(phase);
      return state === undefined ? [] : follow(column, spelling, first, streamOf(state), phase);
    })
    .sort((a, b) => b.agreed - a.agreed);
  return trail && trail.agreed >= CERTAIN_BITS ? trail : undefined;
}
