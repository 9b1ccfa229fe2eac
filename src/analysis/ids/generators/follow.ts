import { type Column, sharedPrefix } from '../columns.js';
import { type Part, sum } from '../part.js';
import { type Draw, type Spelling, shows } from './spellings.js';

/** A generator's outputs in [0, 1), by their number. */
export type Stream = (index: number) => number;

/** How many outputs other callers may take between two samples. */
const MAX_GAP = 512;
/** A generator counts as identified once this many bits of the samples agree with it. */
export const CERTAIN_BITS = 80;

/** Where the sample ends in the stream, if it starts at `at`. */
export function endOf(
  column: Column,
  spelling: Spelling,
  sample: number,
  stream: Stream,
  at: number,
): number | undefined {
  const draws = spelling.draws[sample] ?? [];
  if (!draws.every((draw, index) => shows(draw, stream(at + index)))) return;
  return spelling.fraction
    ? endOfDigits(column[sample]?.toLowerCase() ?? '', spelling.fraction, stream, at)
    : at + draws.length;
}

/** Every digit must come from the stream: a guessable start says nothing about the rest. */
function endOfDigits(text: string, radix: number, stream: Stream, at: number): number | undefined {
  if (text === '') return at;
  const length = sharedPrefix([text, stream(at).toString(radix).slice(2)]);
  if (length < Math.min(4, text.length)) return;
  // A digit that was cut off may equal the first of the next output by chance.
  const rest = (used: number): number | undefined => endOfDigits(text.slice(used), radix, stream, at + 1);
  return rest(length) ?? (length > 4 ? rest(length - 1) : undefined);
}

export function bitsShown(draws: readonly Draw[]): number {
  // A mask hides at most one run of bits, whose length is that of the run moved down to bit 0.
  return sum(
    draws.map(({ radix, mask = radix - 1 }) => {
      const hidden = radix - 1 - mask;
      return Math.log2(radix) - (hidden && Math.log2(hidden / ((hidden & -hidden) >>> 0) + 1));
    }),
  );
}

export interface Trail {
  /** Where each sample lies in the stream. */
  places: number[];
  /** The bits of the earlier samples that the stream gave. */
  agreed: number;
  guesses: number;
}

/** Finds the samples from `first` on in the stream, each after the one before. */
export function follow(
  column: Column,
  spelling: Spelling,
  first: number,
  stream: Stream,
  start: number,
): Trail {
  const trail = { places: column.map(() => start), agreed: 0, guesses: Number.POSITIVE_INFINITY };
  let next = start;
  for (let sample = first, misses = 0; sample < column.length && misses < 4; sample++) {
    let gap = 0;
    let end = endOf(column, spelling, sample, stream, next);
    while (end === undefined && gap < MAX_GAP) end = endOf(column, spelling, sample, stream, next + ++gap);
    misses = end === undefined ? misses + 1 : 0;
    if (end === undefined) continue;
    trail.places.fill(next + gap, sample);
    next = end;
    if (sample === column.length - 1 && sample > first)
      trail.guesses = spelling.partial ? trail.guesses : gap + 1;
    else trail.agreed += bitsShown(spelling.draws[sample] ?? []) - 2 * Math.log2(gap + 1);
  }
  return trail;
}

export function generatorPart(pattern: string, name: string, trail: Omit<Trail, 'agreed'>): Part {
  return {
    pattern,
    description: `the output of ${name}`,
    bits: 0,
    ruled: true,
    guesses: trail.guesses,
    values: trail.places,
  };
}

/** A stream that keeps what `next` has given. */
export function recorded(next: () => number): Stream {
  const outputs: number[] = [];
  return (index) => {
    while (outputs.length <= index) outputs.push(next());
    return outputs[index] ?? 0;
  };
}

/** A few samples to start from, as other callers may have drawn between some of them. Never the last. */
export function startingSamples(count: number, needed: number): number[] {
  const room = count - 1 - needed;
  return room < 0 ? [] : [...new Set([0, 1, 2, 3].map((quarter) => Math.floor((room * quarter) / 4)))];
}
