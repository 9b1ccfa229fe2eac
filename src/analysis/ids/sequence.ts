import { findRunningClock, findWallClock, measuredRate } from './clock.js';
import { type Column, cut, trimmed, withoutSuffix } from './columns.js';
import { findCounter, findInterleaved } from './counter.js';
import { capacity } from './entropy.js';
import { differences, otherOrders, readings } from './numerals.js';
import { firstOf, type Part } from './part.js';
import type { IdSample } from './types.js';

/** No clock ticks faster than a processor. */
const MAX_TICKS_PER_MS = 1e7;

/** The best reading of the whole column as one counter or clock. */
export function findSequence(column: Column, samples: readonly IdSample[]): Part | undefined {
  const varying = trimmed(column);
  const space = capacity(column);
  const label = /^\D*/.exec(column[0] ?? '')?.[0] ?? '';
  const unlabelled = column.every((text) => text.startsWith(label)) ? cut(column, label.length)[1] : column;
  const orders = otherOrders(column);
  const wall = firstOf([column, withoutSuffix(unlabelled), ...orders], (texts) =>
    readWallClock(texts, samples),
  );
  if (wall) return wall;
  const spellings = [column, ...orders, ...(varying[0] === column[0] ? [] : otherOrders(varying))].map(
    trimmed,
  );
  const numbers = spellings.flatMap((texts) => readings(texts, inOrder));
  const found = numbers.flatMap((values) => findOrdered(values, space, samples) ?? []);
  const best = found.sort((a, b) => Number(b.ruled) - Number(a.ruled) || a.bits - b.bits)[0];
  if (best?.ruled) return best;
  return (
    firstOf(spellings, (texts) =>
      firstOf(readings(texts, nearby), (values) => findInterleaved(values, space)),
    ) ?? best
  );
}

export function readWallClock(
  column: Column,
  samples: readonly IdSample[],
  rates?: readonly number[],
): Part | undefined {
  const read = (values: readonly bigint[]): Part | undefined => findWallClock(values, samples, rates);
  return firstOf(
    readings(column, (first) => read(first) !== undefined),
    read,
  );
}

export function inOrder(values: readonly bigint[]): boolean {
  const steps = differences(values);
  return steps.every((step) => step >= 0n) || steps.every((step) => step <= 0n);
}

/** Whether two of the values are as close as the counts of one replica would be. */
function nearby(values: readonly bigint[]): boolean {
  return differences(values.toSorted((a, b) => Number(a - b))).some((step) => step < 2n ** 48n);
}

/** Values in order, as a counter or as a clock with an unknown start. */
export function findOrdered(
  values: readonly bigint[],
  space: number,
  samples: readonly IdSample[],
): Part | undefined {
  const counter = findCounter(values, space);
  // Evenly spaced requests make a counter keep time too.
  if (counter && new Set(differences(values)).size === 1) return counter;
  const clock = findRunningClock(values, samples);
  if (clock || counter?.ruled !== false) return clock ?? counter;
  const rate = measuredRate(values, samples);
  return (rate < MAX_TICKS_PER_MS ? findRunningClock(values, samples, [rate]) : undefined) ?? counter;
}
