/** One varying stretch of an id, with the cheapest explanation found for it. */
export interface Part {
  pattern: string;
  /** What the stretch holds, as a noun phrase for the summary. */
  description: string;
  /** What is left to guess once the pattern is known. */
  bits: number;
  /** Whether a rule produces it. Otherwise `bits` is only an upper estimate. */
  ruled: boolean;
  /** The tries that reach the last sample from the earlier ones; infinite if they miss it. */
  guesses: number;
  /** A number for each sample that shows the pattern. */
  values: readonly number[];
  /** The stretch itself in each sample, where it may be a hash, a hash's input or a generator's output. */
  texts?: readonly string[];
}

/** The values as offsets from the first, so that small steps survive the loss of precision. */
export function offsets(values: readonly bigint[]): number[] {
  return values.map((value) => Number(value - (values[0] ?? 0n)));
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function totalBits(parts: readonly Part[]): number {
  return sum(parts.map((part) => part.bits));
}

/** The first answer that `attempt` gives, without trying the items after it. */
export function firstOf<T, R>(items: Iterable<T>, attempt: (item: T) => R | undefined): R | undefined {
  for (const item of items) {
    const result = attempt(item);
    if (result !== undefined) return result;
  }
  return undefined;
}

/** `count` numbers, `step` apart. */
export function range(start: number, count: number, step = 1): number[] {
  return Array.from({ length: Math.max(0, count) }, (_, index) => start + index * step);
}
