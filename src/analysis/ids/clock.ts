import { differences, gcd } from './numerals.js';
import { firstOf, offsets, type Part, range } from './part.js';
import type { IdSample } from './types.js';

/** Ticks in a millisecond: from seconds to nanoseconds. */
const RATES = [1, 1e-3, 1e3, 1e6, 1e4, 0.1, 0.01, 10, 100, 1e5];
/** A wall clock that is further off than this is still found, as a clock with an unknown start. */
const MAX_SKEW_MS = 2 * 86_400_000;
/** Both clocks round to their own tick. */
const ROUNDING_MS = 1;
const MAX_READINGS = 50_000;

/** The bounds that each request puts on the server's reading at the auditor's first instant. */
function origins(ticks: readonly number[], samples: readonly IdSample[], rate: number): [number[], number[]] {
  const start = samples[0]?.sentAt ?? 0;
  return [
    ticks.map((tick, index) => tick - ((samples[index]?.receivedAt ?? 0) - start + ROUNDING_MS) * rate),
    ticks.map((tick, index) => tick - ((samples[index]?.sentAt ?? 0) - start - ROUNDING_MS) * rate + 1),
  ];
}

/** By how many ticks the values fail to keep time at this rate. */
function drift(ticks: readonly number[], samples: readonly IdSample[], rate: number): number {
  const [lows, highs] = origins(ticks, samples, rate);
  return Math.max(0, Math.max(...lows) - Math.min(...highs));
}

/** How many readings the earlier samples leave open for the last one, if it is among them. */
function guessLast(
  ticks: readonly number[],
  samples: readonly IdSample[],
  rate: number,
  tick: number,
): number {
  const [lows, highs] = origins(ticks, samples, rate);
  const [low = 0, high = 0] = [lows.pop(), highs.pop()];
  // Replicas whose clocks disagree turn the two bounds round.
  const bounds = [Math.max(...lows), Math.min(...highs)];
  const [from, to] = [Math.min(...bounds), Math.max(...bounds)];
  if (lows.length === 0 || high < from || low > to) return Number.POSITIVE_INFINITY;
  return Math.ceil((to - from + high - low) / tick);
}

function clockPart(
  values: readonly bigint[],
  samples: readonly IdSample[],
  rate: number,
  what: string,
): Part {
  const ticks = offsets(values);
  // A clock may count nanoseconds and yet move in microseconds.
  const common = Number(gcd(differences(values.slice(0, -1))));
  const tick = common ** (values.length - 3) > 2 ** 20 ? common : 1;
  const onTick = (ticks.at(-1) ?? 0) % tick === 0;
  return {
    pattern: 'clock',
    description: what,
    bits: Math.log2(Math.max(1, (rate + drift(ticks, samples, rate)) / tick)),
    ruled: true,
    guesses: onTick ? guessLast(ticks, samples, rate, tick) : Number.POSITIVE_INFINITY,
    values: ticks,
  };
}

/** Values that are the time since 1970, in any decimal unit. */
export function findWallClock(
  values: readonly bigint[],
  samples: readonly IdSample[],
  rates: readonly number[] = RATES,
): Part | undefined {
  const rate = rates.find((rate) =>
    values.every(
      (value, index) => Math.abs(Number(value) / rate - (samples[index]?.sentAt ?? 0)) < MAX_SKEW_MS,
    ),
  );
  return rate === undefined ? undefined : clockPart(values, samples, rate, 'the time of day');
}

/** Values that keep time with the requests from an unknown start, such as the uptime. */
export function findRunningClock(
  values: readonly bigint[],
  samples: readonly IdSample[],
  rates: readonly number[] = RATES,
): Part | undefined {
  const steps = differences(values);
  if (steps.length < 3 || steps.some((step) => step < 0n) || new Set(values).size < 4) return;
  const ticks = offsets(values);
  return firstOf(rates, (rate) =>
    drift(ticks, samples, rate) === 0 ? clockPart(values, samples, rate, 'a clock') : undefined,
  );
}

/** The readings that a clock can have during request `now`, given its reading during request `then`. */
export function readingsDuring(
  now: IdSample | undefined,
  then: IdSample | undefined,
  known: number,
  rate: number,
): number[] {
  if (!then || !now) return [];
  const earliest = Math.floor((now.sentAt - then.receivedAt - ROUNDING_MS) * rate);
  const latest = Math.ceil((now.receivedAt - then.sentAt + ROUNDING_MS) * rate);
  return range(known + earliest, Math.min(MAX_READINGS, latest - earliest + 1));
}

/** The ticks in a millisecond that the first and last samples imply, for a clock in a unit of its own. */
export function measuredRate(values: readonly bigint[], samples: readonly IdSample[]): number {
  const middles = samples.map((sample) => (sample.sentAt + sample.receivedAt) / 2);
  return (offsets(values).at(-1) ?? 0) / ((middles.at(-1) ?? 0) - (middles[0] ?? 0));
}
