import { sourceAt } from '../../../protocol/json-source.js';
import type { Found } from '../value-path.js';

/** Bounds the work that one message can ask for: each handle costs a look-up. */
export const MAX_HANDLES = 10_000;
const MAX_LONG_NUMBERS = 100;

/**
 * Handles as text, or `undefined` if one is neither a string nor a number. Two long numbers may parse to
 * the same double, so those are read from the source.
 *
 * @param prefix The keys that lead, in `text`, to where the values were found.
 */
export function handleTexts(found: Found[], text: string, prefix: string[]): string[] | undefined {
  const texts: string[] = [];
  let long = 0;
  for (const { value, keys } of found) {
    if (typeof value === 'string' || Number.isSafeInteger(value)) texts.push(String(value));
    else if (typeof value !== 'number' || ++long > MAX_LONG_NUMBERS) return undefined;
    else texts.push(sourceAt(text, [...prefix, ...keys]) ?? '');
  }
  return texts.length > MAX_HANDLES ? undefined : texts;
}
