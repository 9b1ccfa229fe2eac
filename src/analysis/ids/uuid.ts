import { findRunningClock, findWallClock } from './clock.js';
import { type Column, distinct } from './columns.js';
import type { Part } from './part.js';
import { type Context, explainStretch } from './stretch.js';

export const UUID = /[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-[\da-f]{4}-[\da-f]{12}/i;
/** From 15 October 1582 to 1970, in units of 100 ns (RFC 9562, section 5.1). */
const GREGORIAN_OFFSET = 122_192_928_000_000_000n;
/** Six of the 128 bits hold the version and the variant. */
const FREE_BITS = 122;
export const UUID_MASK = 'ffffffffffff0fff3fffffffffffffff';

/** The version digit that all these 32-digit texts share, if they also have the standard variant. */
export function uuidVersion(column: Column): string | undefined {
  const versions = column.map(
    (text) => /^[\da-f]{12}([1-8])[\da-f]{3}[89ab][\da-f]{15}$/i.exec(text)?.[1] ?? '',
  );
  return distinct(versions) === 1 ? versions[0] || undefined : undefined;
}

/** Explains 32 hexadecimal digits by the layout of their version (RFC 9562, section 5), if they keep to one. */
export function explainUuid(column: Column, context: Context): Part[] | undefined {
  const version = uuidVersion(column);
  if (version === undefined) return;
  const named = (clock: Part): Part => ({ ...clock, pattern: `uuid-v${version}` });
  if (version === '1' || version === '6') {
    const times = column.map((text) => {
      const [first, middle, last] = [text.slice(0, 8), text.slice(8, 12), text.slice(13, 16)];
      return (
        BigInt(`0x${version === '1' ? last + middle + first : first + middle + last}`) - GREGORIAN_OFFSET
      );
    });
    const clock =
      findWallClock(times, context.samples, [1e4]) ?? findRunningClock(times, context.samples, [1e4]);
    // One sample cannot show that the node stays the same, but that is what these versions specify.
    const node = column.length > 1 ? column.map((text) => text.slice(16)) : [''];
    if (clock) return [named(clock), ...explainStretch(node, context)];
  }
  if (version === '7') {
    const times = column.map((text) => BigInt(`0x${text.slice(0, 12)}`));
    const clock = findWallClock(times, context.samples, [1]);
    const rest = column.map((text) => text.slice(13));
    if (clock) return [named(clock), ...capped(explainStretch(rest, context), FREE_BITS - 48)];
  }
  return capped(explainStretch(column, context), FREE_BITS);
}

function capped(parts: readonly Part[], bits: number): Part[] {
  return parts.map((part) => ({ ...part, bits: Math.min(part.bits, bits) }));
}
