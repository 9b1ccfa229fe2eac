import type { Column } from '../columns.js';
import { firstOf, type Part } from '../part.js';
import { type Engine, RAND48, rand48, smallLcg } from './engines.js';
import { CERTAIN_BITS, follow, generatorPart, recorded, startingSamples } from './follow.js';
import { type Draw, type Spelling, shows, spanOf } from './spellings.js';

interface Lcg {
  name: string;
  modulus: number;
  multiplier: number;
  increment: number;
  from(state: number): Engine;
}

function lcg(bits: number, multiplier: number, increment: number): Lcg {
  const modulus = 2 ** bits;
  return {
    name: 'a linear congruential generator',
    modulus,
    multiplier,
    increment,
    from: smallLcg(modulus, multiplier, increment),
  };
}

const LCGS: readonly Lcg[] = [
  { name: 'java.util.Random or drand48', ...RAND48, from: rand48 },
  lcg(31, 1103515245, 12345), // the C standard's example
  lcg(32, 1103515245, 12345),
  lcg(31, 214013, 2531011), // Microsoft's C library
  lcg(32, 1664525, 1013904223), // Numerical Recipes
];

/** The most states that are tried for one output. */
const MAX_STATES = 2 ** 18;

/** A well-known LCG of which the ids show only the high bits: the rest of its state is searched for. */
export function findTruncatedLcg(column: Column, spelling: Spelling): Part | undefined {
  // Other callers can draw between two samples, but not within one.
  const starts = startingSamples(column.length, 2).slice(
    0,
    (spelling.draws[0]?.length ?? 0) > 1 ? 1 : undefined,
  );
  return firstOf(LCGS, (lcg) =>
    firstOf(starts, (first) => {
      const draws = spelling.draws.slice(first, -1).slice(0, 4).flat().slice(0, 4);
      const state = recover(lcg, draws);
      if (state === undefined) return;
      const rest = recorded(lcg.from(state));
      const stream = (index: number): number => (index === 0 ? state / lcg.modulus : rest(index - 1));
      const trail = follow(column, spelling, first, stream, 0);
      return trail.agreed >= CERTAIN_BITS ? generatorPart('lcg', lcg.name, trail) : undefined;
    }),
  );
}

/** The state behind the first of these consecutive draws. */
function recover(
  { modulus, multiplier, increment, from }: Lcg,
  [first, ...rest]: readonly Draw[],
): number | undefined {
  const [second] = rest;
  if (!first || !second || modulus / first.radix > MAX_STATES) return;
  const low = Math.ceil(first.value * (modulus / first.radix));
  const high = (first.value + 1) * (modulus / first.radix);
  let next = Number((BigInt(low) * BigInt(multiplier) + BigInt(increment)) % BigInt(modulus));
  const [middle = 0, reach = 0] = spanOf(second).map((fraction) => fraction * modulus);
  for (let state = low; state < high; state++) {
    if (Math.abs(next - middle) <= reach) {
      const engine = from(state);
      if (rest.every((draw) => shows(draw, engine()))) return state;
    }
    next += multiplier;
    if (next >= modulus) next -= modulus;
  }
  return undefined;
}
