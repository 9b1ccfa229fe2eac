import { findRunningClock, findWallClock } from './clock.js';
import {
  type Column,
  charactersAt,
  cut,
  distinct,
  longest,
  sharedPrefix,
  shortest,
  trimmed,
} from './columns.js';
import { findCounter } from './counter.js';
import { capacity, characterBits, unexplained } from './entropy.js';
import { MAX_NUMERAL, readings } from './numerals.js';
import { firstOf, type Part, range } from './part.js';
import { findOrdered, findSequence, inOrder, readWallClock } from './sequence.js';
import type { IdSample } from './types.js';

export interface Context {
  samples: readonly IdSample[];
  /** The places already counted, so that a copy adds no bits. */
  counted: Set<string>;
  /** How many more stretches may be searched for rules. The rest are only measured. */
  searches: number;
}

/** Bits below the clock in the layouts of Twitter, Instagram, Sonyflake, Mastodon and 53-bit variants. */
const SNOWFLAKE_SHIFTS = [22n, 23n, 24n, 16n, 12n];

/** Explains a stretch that has no separators left to cut it at. */
export function explainStretch(stretch: Column, context: Context): Part[] {
  // What the samples share matters only in a text short enough to be one number.
  const column = longest(stretch) > MAX_NUMERAL ? trimmed(stretch) : stretch;
  if (longest(column) === 0 || (column.length > 1 && distinct(column) === 1)) return [];
  if (column.length > 1 && longest(column) <= MAX_NUMERAL && context.searches-- > 0) {
    const whole = findSequence(column, context.samples);
    if (whole?.ruled && whole.bits <= 3) return [{ ...whole, texts: column }];
    const pieces = findSnowflake(column, context) ?? (whole?.ruled ? [whole] : findPieces(column, context));
    if (pieces) return pieces;
    if (whole) return [unexplained(column, context.counted, whole.bits)];
  }
  return [unexplained(column, context.counted)];
}

/** A decimal number whose high bits are a clock, and whose low bits are a worker and a sequence. */
function findSnowflake(column: Column, context: Context): Part[] | undefined {
  if (!column.every((text) => /^\d{15,20}$/.test(text))) return;
  const values = column.map(BigInt);
  if (findWallClock(values, context.samples)) return;
  return firstOf(SNOWFLAKE_SHIFTS, (shift) => {
    const high = values.map((value) => value >> shift);
    const clock = findRunningClock(high, context.samples, [shift === 24n ? 0.1 : 1]);
    const low = values.map((value) => (value % (1n << shift)).toString(16).padStart(6, '0'));
    return clock && [{ ...clock, pattern: 'snowflake' }, ...explainStretch(low, context)];
  });
}

/** Cuts the column where its content changes kind, and explains each side. */
function findPieces(column: Column, context: Context): Part[] | undefined {
  const head = findHead(column, context.samples);
  if (head) return [head.part, ...explainStretch(head.rest, context)];
  const at = constantRun(column) ?? replicaName(column);
  if (at !== undefined) return cut(column, at).flatMap((side) => explainStretch(side, context));
  return findTail(column, context) ?? findMonotonic(column, context);
}

/** A clock or counter at the front, which puts the texts roughly in order. */
function findHead(column: Column, samples: readonly IdSample[]): { part: Part; rest: Column } | undefined {
  const start = sharedPrefix(column);
  const width = shortest(column);
  // The leading digits of a time are the same in every sample.
  const ends = start < 2 ? [] : range(Math.max(4, start), Math.min(16, width - Math.max(4, start)));
  for (const rate of [1, 1e-3, 1e3]) {
    for (const [head, rest] of ends.map((at) => cut(column, at))) {
      const part = readWallClock(head, samples, [rate]);
      if (part) return { part, rest };
    }
  }
  const falls = column.filter((text, index) => text < (column[index - 1] ?? '')).length;
  if (column.length < 4 || Math.min(falls, column.length - 1 - falls) > column.length / 4) return;
  const fromEnd = width === longest(column) ? [] : range(start + 1 - width, Math.min(12, width - start - 1));
  return firstOf([...range(start + 1, Math.min(12, width - start - 1)), ...fromEnd], (at) => {
    const [head, rest] = cut(column, at);
    const part = firstOf(readings(trimmed(head), inOrder), (values) =>
      findOrdered(values, capacity(head), samples),
    );
    return part?.ruled ? { part, rest } : undefined;
  });
}

/** An unpadded counter at the back. */
function findTail(column: Column, context: Context): Part[] | undefined {
  const width = shortest(column);
  if (column.length < 6) return;
  return firstOf(range(width - 1, Math.min(3, width - 1), -1), (at) => {
    const [rest, tail] = cut(column, at);
    if (longest(tail) > 6) return;
    const part = firstOf(readings(tail).slice(0, 2), (values) => findCounter(values, capacity(tail)));
    return part?.bits === 0 ? [...explainStretch(rest, context), part] : undefined;
  });
}

/** Where characters that never change begin, between two stretches that do. */
function constantRun(column: Column): number | undefined {
  const needed = Math.max(2, Math.ceil(32 / ((column.length - 1) * characterBits(column))));
  const width = shortest(column);
  const sides = width === longest(column) ? [range(0, width)] : [range(0, width), range(-width, width)];
  return firstOf(sides, (places) => {
    const map = places.map((at) => (new Set(charactersAt(column, at)).size === 1 ? '=' : 'x')).join('');
    const index = map.search(new RegExp(`x={${needed},}x`));
    return index < 0 ? undefined : places[index + 1];
  });
}

/** Where a front part ends that takes only a few values, such as the name of a replica. */
function replicaName(column: Column): number | undefined {
  const start = sharedPrefix(column);
  const varying = trimmed(column);
  const counts = range(1, shortest(varying)).map((at) => distinct(cut(varying, at)[0]));
  const few = Math.min(8, column.length / 2);
  const end = counts.findLastIndex((count, index) => count <= few && count === counts[index - 2]) + 1;
  return end > 0 && end < shortest(varying) && capacity(cut(varying, end)[0]) >= 24 ? start + end : undefined;
}

/** A random value that is drawn once, then counted up while the clock stands still, as in a monotonic ULID. */
function findMonotonic(column: Column, context: Context): Part[] | undefined {
  const varying = trimmed(column);
  const each = characterBits(varying);
  const shared = varying.map((text, index) => sharedPrefix([text, varying[index - 1] ?? '']));
  const close = varying.filter((text, index) => {
    const length = shared[index] ?? 0;
    return length * each >= 48 && (text.length - length) * each <= 24 && text !== varying[index - 1];
  });
  const estimate = unexplained(column, new Set(context.counted));
  if (close.length === 0 || estimate.bits < 48) return;
  const index = varying.length - 1;
  const left = ((varying[index]?.length ?? 0) - (shared[index] ?? 0)) * each;
  return [
    {
      ...estimate,
      pattern: 'monotonic',
      description: 'a random value that is only counted up for ids issued close together',
      bits: (longest(varying) - Math.max(...shared)) * each,
      ruled: true,
      guesses: Math.round(2 ** left),
    },
  ];
}
