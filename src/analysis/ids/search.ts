import { type Column, longest } from './columns.js';
import { findMathRandom } from './generators/math-random.js';
import { findRecurrence } from './generators/recurrences.js';
import { findReseeded, findSeeded } from './generators/seeded.js';
import { type Spelling, spellingsOf } from './generators/spellings.js';
import { findTruncatedLcg } from './generators/truncated.js';
import { findHash } from './hashes.js';
import { MAX_NUMERAL } from './numerals.js';
import type { Part } from './part.js';
import type { IdSample } from './types.js';
import { STRONG_BITS } from './verdict.js';

/** Shorter fields are guessable whatever makes them. */
const MIN_BITS = 14;
const MAX_SEARCHES = 8;
/** A search that fails has tried everything, and is what takes the time. */
const MAX_FAILURES = 2;

/** Replaces each part that only looks random with the generator or hash behind it, where one is found. */
export function searchParts(parts: readonly Part[], samples: readonly IdSample[]): Part[] {
  const found = new Map<Part, Part>();
  const candidates = parts
    .filter((part) => !part.ruled && part.bits >= MIN_BITS)
    .sort((a, b) => b.bits - a.bits);
  let failures = 0;
  let unexplainedBits = 0;
  for (const part of candidates.slice(0, MAX_SEARCHES)) {
    if (failures >= MAX_FAILURES || unexplainedBits >= STRONG_BITS) break;
    const others = parts
      .slice(0, 16)
      .flatMap((other) => (other !== part && other.texts ? [other.texts] : []));
    const source = part.texts && findSource(part.texts, samples, others);
    if (source) found.set(part, source);
    else {
      failures++;
      unexplainedBits += part.bits;
    }
  }
  return parts.map((part) => found.get(part) ?? part);
}

function findSource(
  column: Column,
  samples: readonly IdSample[],
  others: readonly Column[],
): Part | undefined {
  if (longest(column) > MAX_NUMERAL) return;
  const spellings = spellingsOf(column);
  return (
    findRecurrence(column) ??
    findState(column, spellings) ??
    findReseeded(column, spellings, samples) ??
    findSeeded(column, spellings, samples) ??
    findHash(column, samples, others)
  );
}

/** A spelling that is nearly right explains only some samples, so one that also gives the last is preferred. */
function findState(column: Column, spellings: readonly Spelling[]): Part | undefined {
  let partial: Part | undefined;
  for (const spelling of spellings) {
    const part = findMathRandom(column, spelling) ?? findTruncatedLcg(column, spelling);
    if (part && Number.isFinite(part.guesses)) return part;
    partial ??= part;
  }
  return partial;
}
