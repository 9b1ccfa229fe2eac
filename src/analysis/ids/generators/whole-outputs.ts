import { type Column, longest } from '../columns.js';
import { readings } from '../numerals.js';
import { firstOf, type Part, range } from '../part.js';
import { UUID_MASK, uuidVersion } from '../uuid.js';
import { generatorPart } from './follow.js';
import { KNOWN, type Recurrence, solveLcg, solveXorshift } from './recurrences.js';

const MAX_GAP = 64;
const MAX_LCG_VALUES = 48;
const MAX_XORSHIFT_PAIRS = 80;

/** Runs the recurrence from each output to the next, across what other callers took. */
function trace(recurrence: Recurrence, outputs: readonly bigint[], perId: number): Part | undefined {
  const order = recurrence.order ?? 1;
  const gaps: number[] = [];
  let misses = 0;
  for (let index = order; index < outputs.length; index++) {
    let latest = outputs.slice(index - order, index);
    const gap = range(1, MAX_GAP).find(() => {
      latest = [...latest.slice(1), recurrence.next(latest)];
      return latest.at(-1) === outputs[index];
    });
    gaps.push(gap ?? Number.POSITIVE_INFINITY);
    if (gap === undefined && ++misses > order + index / 3) return;
  }
  if (gaps.length - misses < 3 || new Set(outputs).size < outputs.length / 2) return;
  const guesses = gaps.slice(-perId).reduce((product, gap) => product * gap);
  const places = outputs.filter((_, index) => index % perId === 0).map(Number);
  return generatorPart(recurrence.pattern, recurrence.name, { places, guesses });
}

function wordsOf(hex: string, digits: number): bigint[] {
  return range(0, hex.length / digits, digits).map((at) => BigInt(`0x${hex.slice(at, at + digits)}`));
}

/** The outputs behind UUIDs, with the bits that the version and variant overwrote, if this generator made them. */
function restored(recurrence: Recurrence, column: Column, digits: number): bigint[] | undefined {
  // Hand-written code often overwrites the variant's whole digit.
  const masks = wordsOf(UUID_MASK.replace('3', '0'), digits);
  const outputs: bigint[] = [];
  for (const text of column) {
    const words = wordsOf(text, digits);
    const found = firstOf('0123456789abcdef', (version) => {
      const run = wordsOf(text.slice(0, 12) + version + text.slice(13), digits).slice(0, 1);
      while (run.length < words.length) run.push(recurrence.next(run.slice(-1)));
      return run.every((word, at) => ((word ^ (words[at] ?? 0n)) & (masks[at] ?? 0n)) === 0n)
        ? run
        : undefined;
    });
    if (!found) return;
    outputs.push(...found);
  }
  return outputs;
}

function identify(outputs: readonly bigint[], perId: number): Part | undefined {
  const earlier = outputs.slice(0, -perId);
  // Nobody else draws within one id, so where there are several outputs in each, only those are paired.
  const pairs = earlier
    .flatMap((x, at) =>
      at > 0 && (perId === 1 || at % perId > 0) ? [[earlier[at - 1] ?? 0n, x] as const] : [],
    )
    .slice(0, MAX_XORSHIFT_PAIRS);
  const solved = [solveLcg(earlier.slice(0, MAX_LCG_VALUES)), solveXorshift(pairs)];
  return firstOf([...KNOWN, ...solved], (recurrence) => recurrence && trace(recurrence, outputs, perId));
}

/** Ids that are one whole output of a simple generator, or several in a row. */
export function findRecurrence(column: Column): Part | undefined {
  const single = firstOf(readings(column).slice(0, 2), (values) => {
    const bits = values.every((value) => BigInt.asIntN(32, value) === value) ? 32 : 64;
    return identify(
      values.map((value) => (value < 0n ? BigInt.asUintN(bits, value) : value)),
      1,
    );
  });
  const width = longest(column);
  if (single || !column.every((text) => text.length === width && /^[\da-f]+$/i.test(text))) return single;
  return firstOf(
    [8, 16].filter((digits) => width > digits && width % digits === 0),
    (digits) => {
      const perId = width / digits;
      const found = identify(
        column.flatMap((text) => wordsOf(text, digits)),
        perId,
      );
      if (found || !uuidVersion(column)) return found;
      return firstOf(KNOWN, (recurrence) => {
        const outputs = restored(recurrence, column, digits);
        return outputs && trace(recurrence, outputs, perId);
      });
    },
  );
}
