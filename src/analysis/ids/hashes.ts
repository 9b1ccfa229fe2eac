import { hash } from 'node:crypto';
import { readingsDuring } from './clock.js';
import { type Column, shortest } from './columns.js';
import { byteReadings, swapBytes } from './numerals.js';
import { type Part, range } from './part.js';
import type { IdSample } from './types.js';
import { uuidVersion } from './uuid.js';

type Input = string | Buffer;

/** A guess at how ids are made: a number is spelled, then hashed. */
interface Recipe {
  spell(value: number): Input;
  /** The numbers to try. */
  values: readonly number[];
  /** For a clock, its ticks in a millisecond. */
  rate?: number;
  /** For a long search, the algorithms that are worth it. */
  only?: readonly string[];
}

const DIGEST_DIGITS = { md5: 32, sha1: 40, sha256: 64, sha512: 128 };
/** Tried only where the id has exactly their length. */
const RARE_DIGESTS: Record<number, string> = { 56: 'sha224', 96: 'sha384' };
const LABELS = ['session', 'sess', 'sid', 'id', 'mcp', 'mcp-session', 'user', 'client'].flatMap((word) =>
  ['', '-', '_', ':'].map((separator) => word + separator),
);
/** The DNS, URL, OID and X.500 namespaces (RFC 9562, section 6.6), and the nil UUID. */
const NAMESPACES = [
  ...['0', '1', '2', '4'].map((digit) => `6ba7b81${digit}9dad11d180b400c04fd430c8`),
  '0'.repeat(32),
];
/** A match counts once this many bits agree, over all samples. */
const CERTAIN_BITS = 64;
const MAX_COUNTER_GAP = 1024;
const LONG_SEARCH = 22_000;

/** Finds the counter, clock or other field of the id whose unkeyed hash the column is. */
export function findHash(
  column: Column,
  samples: readonly IdSample[],
  others: readonly Column[],
): Part | undefined {
  const digests = column.every((text) => /^[\da-f]+$/i.test(text))
    ? column.map((text) => text.toLowerCase())
    : byteReadings(column).at(-1);
  if (!digests || shortest(digests) < 8) return;
  const version = uuidVersion(digests);
  const plain = (hex: string): string =>
    version ? hex.slice(0, 12) + hex.slice(13, 16) + hex.slice(17) : hex;
  const matches = (digest: string, index: number): boolean =>
    plain(digest).startsWith(plain(digests[index] ?? '-'));
  const algorithms = Object.entries(DIGEST_DIGITS)
    .flatMap(([name, digits]) => (digits >= shortest(digests) ? name : []))
    .concat(RARE_DIGESTS[shortest(digests)] ?? []);

  for (const algorithm of algorithms) {
    if (others.some((other) => other.every((text, index) => matches(hash(algorithm, text), index)))) {
      const description = `the ${algorithm.toUpperCase()} hash of another of its fields`;
      return { pattern: 'checksum', description, bits: 0, ruled: false, guesses: 1, values: [] };
    }
  }
  // The last sample is held out, unless it is the only one.
  const earlier = digests.slice(0, Math.max(1, digests.length - 1));
  const targets = new Set(earlier.map(leadingDigits));
  // Java's nameUUIDFromBytes is version 3 without a namespace.
  const likely = version === '3' ? ['md5'] : version === '5' ? ['sha1'] : algorithms;
  for (const recipe of recipes(
    version,
    samples,
    version ? [] : algorithms.filter((name) => hash(name, '').length === shortest(digests)),
  )) {
    const tried = likely.filter((algorithm) => recipe.only?.includes(algorithm) ?? true);
    for (const value of tried.length > 0 ? recipe.values : []) {
      const input = recipe.spell(value);
      for (const algorithm of tried) {
        const digest = hash(algorithm, input);
        const index = targets.has(leadingDigits(digest))
          ? earlier.findIndex((_, at) => matches(digest, at))
          : -1;
        if (index < 0) continue;
        const { found, ...part } = followFrom({ ...recipe, algorithm }, value, index, samples, matches);
        if (found * 4 * shortest(digests) >= CERTAIN_BITS) return part;
      }
    }
  }
  return undefined;
}

/** A small number for the start of a digest, which is quicker to look up than text. */
function leadingDigits(hex: string): number {
  return (hex.charCodeAt(0) << 21) | (hex.charCodeAt(1) << 14) | (hex.charCodeAt(2) << 7) | hex.charCodeAt(3);
}

/** @param whole The algorithm whose whole digest the ids could be, which earns a far longer search. */
function* recipes(
  version: string | undefined,
  samples: readonly IdSample[],
  whole: readonly string[],
): Generator<Recipe> {
  // Any one sample will do, so a run of them lets the search skip most counts. A prime stride meets any step.
  const stride = [23, 13, 7, 3].find((prime) => prime < samples.length) ?? 1;
  const counts = (tries: number): number[] => [...range(0, 32), ...range(32, tries, stride)];
  const quickest = samples
    .slice(0, Math.max(1, samples.length - 1))
    .toSorted((a, b) => a.receivedAt - a.sentAt - b.receivedAt + b.sentAt)[0];
  const now = Math.floor(quickest?.sentAt ?? 0);
  const around = (rate: number, ticks: number): number[] =>
    range(Math.floor(now * rate) - ticks, 2 * ticks + 1);
  const bare = [
    // The second, closer search is for runs with gaps.
    { values: [...counts(2000), ...range(33, 1000, Math.min(stride, 7))] },
    { values: around(1, 1000), rate: 1 },
    { values: around(1e-3, 300), rate: 1e-3 },
    { values: range(now * 1000, 2500), rate: 1000, only: ['md5', 'sha1', 'sha256'] },
  ];
  const labelled = [
    { values: counts(100) },
    { values: around(1, 15), rate: 1 },
    { values: around(1e-3, 2), rate: 1e-3 },
  ];
  const ownLabel = /^[a-z]{1,16}[-_:]/i.exec(samples[0]?.id ?? '')?.[0] ?? [];
  const texts: Recipe[] = [
    ...bare.map((source) => ({ ...source, spell: String })),
    { values: around(1, 200), rate: 1, spell: (ms: number) => new Date(ms).toJSON() ?? '' },
    // Python's str(time.time()): at today's dates, a double holds the seconds in steps of 2^-22.
    {
      values: range(Math.floor((now / 1000) * 2 ** 22), 8000),
      rate: 2 ** 22 / 1000,
      spell: (ticks: number) => String(ticks / 2 ** 22),
      only: ['md5', 'sha256'],
    },
    { values: counts(100), spell: (value: number) => value.toString(16) },
    ...[4, 6, 8, 10].map((width) => ({
      values: counts(100),
      spell: (value: number) => String(value).padStart(width, '0'),
    })),
    ...LABELS.concat(ownLabel).flatMap((label) =>
      labelled.map((source) => ({ ...source, spell: (value: number) => label + value })),
    ),
  ];
  if (version === '3' || version === '5') {
    for (const namespace of NAMESPACES.map((hex) => Buffer.from(hex, 'hex'))) {
      for (const { spell, values, ...clock } of texts) {
        const named = (value: number): Input => Buffer.concat([namespace, Buffer.from(spell(value))]);
        yield {
          ...clock,
          values: values.slice(0, 2100),
          spell: named,
        };
      }
    }
  }
  const words = [8, 16].flatMap((digits) =>
    [String, swapBytes].map((order) => ({
      values: counts(140),
      spell: (value: number) => Buffer.from(order(value.toString(16).padStart(digits, '0')), 'hex'),
    })),
  );
  yield* [...texts, ...words];
  if (whole.length > 0) yield { values: counts(LONG_SEARCH).slice(2000), spell: String, only: whole };
}

/** Predicts each later sample from the one before it, starting at a sample whose input is known. */
function followFrom(
  recipe: Recipe & { algorithm: string },
  start: number,
  first: number,
  samples: readonly IdSample[],
  matches: (digest: string, index: number) => boolean,
): Part & { found: number } {
  const { algorithm, rate } = recipe;
  const values = samples.map(() => start);
  let [known, at, found, guesses] = [start, first, 1, Number.POSITIVE_INFINITY];
  // A fine clock takes thousands of tries for each sample, so only the last few are followed.
  const from = Math.max(first + 1, (rate ?? 0) > 1 ? samples.length - 2 : 0);
  let misses = 0;
  for (let index = from; index < samples.length && misses < 8; index++) {
    const tries = rate
      ? readingsDuring(samples[index], samples[at], known, rate)
      : range(known + 1, MAX_COUNTER_GAP);
    const hit = tries.findIndex((value) => matches(hash(algorithm, recipe.spell(value)), index));
    if (hit < 0) {
      misses++;
      continue;
    }
    [known, at] = [tries[hit] ?? known, index];
    values.fill(known, index);
    found++;
    if (index === samples.length - 1) guesses = rate ? tries.length : hit + 1;
  }
  const source = rate ? 'clock' : 'counter';
  const description = `the ${algorithm.toUpperCase()} hash of a ${source}`;
  const bits = Math.log2(Math.max(1, rate ?? 1));
  return { pattern: `hashed-${source}`, description, bits, ruled: true, guesses, values, found };
}
