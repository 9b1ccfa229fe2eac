import { abs, differences, gcd } from './numerals.js';
import { offsets, type Part, sum } from './part.js';

/** Beyond this many steps between two samples, the steps are taken to be random and not other clients. */
const MAX_GAP = 4096;
const MAX_REPLICA_GAP = 64n;

/** Whether a rule that saves `saved` bits over all samples is more than chance, for a field of `space` bits. */
function convincing(saved: number, space: number): boolean {
  return saved >= Math.min(32, 14 + 2 * space);
}

/** Any two values are one step apart, so a step other than 1 must be seen twice. */
function unitOf(steps: readonly bigint[]): bigint {
  return steps.length > 1 ? gcd(steps) : 1n;
}

/** Values that only rise or only fall, in multiples of one step. `space` is what the field could hold. */
export function findCounter(values: readonly bigint[], space: number): Part | undefined {
  const steps = differences(values);
  if (steps.length === 0 || !(steps.every((step) => step > 0n) || steps.every((step) => step < 0n))) return;
  const unit = unitOf(steps);
  const gaps = steps.map((step) => Number(abs(step) / unit));
  const widest = Math.max(...gaps);
  const bits = Math.log2(widest);
  const exact = widest === 1;
  if (!exact && !convincing(steps.length * (space - bits) - Math.log2(Number(unit)), space)) return;
  if (widest > MAX_GAP) {
    const description = 'a number that moves one way in uneven steps';
    const guesses = Number.POSITIVE_INFINITY;
    return { pattern: 'ordered', description, bits, ruled: false, guesses, values: offsets(values) };
  }
  const learnt = steps.length === 1 ? unit : gcd(steps.slice(0, -1));
  return {
    pattern: 'counter',
    description: (steps[0] ?? 0n) > 0n ? 'a counter' : 'a counter that runs down',
    bits,
    ruled: true,
    guesses: learnt === unit ? (gaps.at(-1) ?? 1) : Number.POSITIVE_INFINITY,
    values: offsets(values),
  };
}

/** Several counters that take turns, as behind a load balancer, or one that wraps round. */
export function findInterleaved(values: readonly bigint[], capacity: number): Part | undefined {
  // Random values in a narrow range lie close together too, so chance is judged by the range that is in use.
  const places = offsets(values);
  const space = Math.min(capacity, Math.log2(Math.max(...places) - Math.min(...places) + 1));
  return (
    findRising(values, space) ??
    findRising(
      values.map((value) => -value),
      space,
    )
  );
}

function findRising(values: readonly bigint[], space: number): Part | undefined {
  const rises = values.map((value, index) => {
    let below: bigint | undefined;
    for (const other of values.slice(0, index)) {
      if (other < value && (below === undefined || other > below)) below = other;
    }
    return below === undefined ? 0n : value - below;
  });
  const step = commonest(rises.slice(0, -1).filter((rise) => rise > 0n));
  if (step === undefined) return;
  const gaps = rises.map((rise) =>
    rise % step === 0n && rise / step <= MAX_REPLICA_GAP ? Number(rise / step) : 0,
  );
  const followers = gaps.filter((gap) => gap > 0).length;
  const saved = sum(gaps.map((gap, index) => (gap > 0 ? space - Math.log2(2 * index * gap) : 0)));
  if (followers < Math.max(3, values.length / 2)) return;
  if (!convincing(saved - values.length - Math.log2(Number(step)), space)) return;
  const counters = values.length - followers;
  return {
    pattern: 'counter',
    description: 'one of several counters that take turns',
    bits: Math.log2(counters * Math.max(...gaps)),
    ruled: true,
    guesses: counters * (gaps.at(-1) || Number.POSITIVE_INFINITY),
    values: offsets(values),
  };
}

/** The most frequent value, and among equals the smallest. */
function commonest(values: readonly bigint[]): bigint | undefined {
  const counts = new Map<bigint, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a, countA], [b, countB]) => countB - countA || Number(a - b))[0]?.[0];
}
