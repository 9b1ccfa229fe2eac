import { isObject, type JsonObject } from '../../../base/json.js';
import type { ArgumentPath } from '../../markers.js';
import { sampleValue, typeOf } from '../../sample-arguments.js';

/** One value that should be refused. `undefined` leaves the argument out. */
export interface Violation {
  path: ArgumentPath;
  kind: 'type' | 'missing' | 'range';
  how: string;
  value: unknown;
}

const MAX_LENGTH = 64 * 1024;
const MAX_ITEMS = 100;

/** Servers commonly convert between text, numbers and booleans, so each of these is one that cannot be converted. */
function wrongType(type: string): [how: string, value: unknown] {
  return type === 'string' || type === 'array' ? ['as an object', { bulwark: true }] : ['as text', 'bulwark'];
}

/** Each is the nearest value past its bound, so a server that takes it does about what it does anyway. */
function* outOfRange(schema: JsonObject, root: unknown, plain: unknown): Generator<[string, unknown]> {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, minLength, maxLength, maxItems } = schema;
  // Zod writes the safe range of integers as bounds.
  const isBound = (bound: unknown): bound is number => typeof bound === 'number' && Math.abs(bound) < 2 ** 31;
  if (isBound(minimum)) yield ['below its minimum', minimum - 1];
  else if (isBound(exclusiveMinimum)) yield ['below its minimum', exclusiveMinimum];
  if (isBound(maximum)) yield ['above its maximum', maximum + 1];
  else if (isBound(exclusiveMaximum)) yield ['above its maximum', exclusiveMaximum];
  if (Array.isArray(schema.enum) && typeof plain === 'string')
    yield ['outside its list of values', 'bulwark'];
  // Empty text is left out: it could stand for "everything".
  if (isBound(minLength) && minLength > 1) yield ['shorter than its minimum', 'x'];
  if (isBound(maxLength) && maxLength < MAX_LENGTH)
    yield ['longer than its maximum', String(plain).padEnd(maxLength + 1, 'x')];
  if (isBound(maxItems) && maxItems >= 0 && maxItems < MAX_ITEMS) {
    const item = (Array.isArray(plain) ? plain[0] : undefined) ?? sampleValue(schema.items, root);
    yield ['with too many items', Array.from({ length: maxItems + 1 }, () => item)];
  }
}

/** Candidates for one place. The caller confirms each with a validator, since a union may allow it after all. */
export function violationsAt(
  path: ArgumentPath,
  schema: JsonObject,
  root: unknown,
  current: unknown,
): Violation[] {
  const plain = current ?? sampleValue(schema, root);
  const [how, value] = wrongType(typeOf(schema));
  const violations: Violation[] = [{ path, kind: 'type', how, value }];
  // Some generators list an argument with a default as required.
  if (current !== undefined && typeof path.at(-1) === 'string' && schema.default === undefined)
    violations.push({ path, kind: 'missing', how: 'when left out', value: undefined });
  if (isObject(plain)) return violations;
  for (const [how, value] of outOfRange(schema, root, plain))
    violations.push({ path, kind: 'range', how, value });
  return violations;
}
