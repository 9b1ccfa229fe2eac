import { isHandleName } from '../analysis/tool-roles.js';
import { isObject, type JsonObject } from '../base/json.js';

const PLAIN_TEXT = 'bulwark';
/** The schema comes from the server, so it may be recursive or ask for millions of items. */
const MAX_VALUES = 500;
const MAX_DEPTH = 12;
const MAX_LENGTH = 4096;

const FORMATS = new Map([
  ['date', '2000-01-01'],
  ['date-time', '2000-01-01T00:00:00Z'],
  ['time', '00:00:00Z'],
  ['duration', 'PT1S'],
  ['email', 'bulwark@example.invalid'],
  ['hostname', 'example.invalid'],
  ['uri', 'https://example.invalid/'],
  ['url', 'https://example.invalid/'],
  ['uuid', '00000000-0000-4000-8000-000000000000'],
  ['ipv4', '127.0.0.1'],
  ['ipv6', '::1'],
]);

/** A schema with its local `$ref` followed, its `allOf` merged, and its first branch that is not `null` chosen. */
export function resolveSchema(schema: unknown, root: unknown, depth = 0): JsonObject {
  if (!isObject(schema) || depth > MAX_DEPTH) return {};
  const { $ref, allOf, anyOf, oneOf, ...own } = schema;
  const branch = [anyOf, oneOf].flat().find((option) => isObject(option) && option.type !== 'null');
  // One path is followed at each level but the first, so the work stays linear.
  const parts = [
    typeof $ref === 'string' && pointer(root, $ref),
    ...(Array.isArray(allOf) ? allOf : []),
    branch,
  ]
    .filter(isObject)
    .slice(0, depth === 0 ? 16 : 1)
    .map((part) => resolveSchema(part, root, depth + 1));
  const all = [...parts, own];
  return Object.assign({}, ...all, {
    properties: Object.fromEntries(
      all.flatMap(({ properties }) => (isObject(properties) ? Object.entries(properties) : [])),
    ),
    required: all.flatMap(({ required }) => required).filter((name) => typeof name === 'string'),
  });
}

/** The plainest arguments that a tool's schema accepts: only the required ones. */
export function sampleArguments(root: unknown): JsonObject {
  const value = sampleValue({ ...(isObject(root) && root), type: 'object' }, root);
  return isObject(value) ? value : {};
}

/** The plainest value that a part of the schema `root` accepts. */
export function sampleValue(
  part: unknown,
  root: unknown,
  budget = { values: MAX_VALUES },
  depth = 0,
): unknown {
  if (budget.values-- <= 0 || depth > MAX_DEPTH) return null;
  const schema = resolveSchema(part, root);
  const stated = [schema.const, schema.default, [schema.enum].flat()[0], [schema.examples].flat()[0]];
  const known = stated.find((value) => value !== undefined && value !== null);
  if (known !== undefined) return known;
  const properties = schema.properties as JsonObject;
  const next = (child: unknown): unknown => sampleValue(child, root, budget, depth + 1);
  switch (typeOf(schema)) {
    case 'object':
      return Object.fromEntries(
        (schema.required as string[]).map((name) => [
          name,
          unclaimed(name, next(properties[name]), resolveSchema(properties[name], root)),
        ]),
      );
    case 'array':
      return Array.from(
        { length: Math.min(bound(schema.minItems) ?? 1, bound(schema.maxItems) ?? 16, 16) },
        (_, at) =>
          next(
            [schema.prefixItems].flat()[at] ??
              (Array.isArray(schema.items) ? schema.items[at] : schema.items),
          ),
      );
    case 'boolean':
      return false;
    case 'null':
      return null;
    case 'integer':
    case 'number':
      return sampleNumber(schema);
    default:
      return (
        FORMATS.get(String(schema.format)) ??
        PLAIN_TEXT.padEnd(Math.min(bound(schema.minLength) ?? 0, MAX_LENGTH), 'x').slice(
          0,
          bound(schema.maxLength),
        )
      );
  }
}

/** The type of a resolved schema. One that names none is read as taking text. */
export function typeOf(schema: JsonObject): string {
  const types = [schema.type].flat().filter((type) => typeof type === 'string');
  const implied = schema.items
    ? 'array'
    : Object.keys(schema.properties ?? {}).length > 0
      ? 'object'
      : 'string';
  return types.find((type) => type !== 'null') ?? types[0] ?? implied;
}

/** Record 1 is somebody's, so a numeric id gets a value that is unlikely to be anybody's. */
function unclaimed(name: string, value: unknown, schema: JsonObject): unknown {
  return typeof value === 'number' && isHandleName(name) && !schema.enum
    ? Math.min(bound(schema.maximum) ?? Infinity, 2 ** 31 - 2)
    : value;
}

function sampleNumber(schema: JsonObject): number {
  const step = bound(schema.multipleOf) || 1;
  const [above, below] = [bound(schema.exclusiveMinimum), bound(schema.exclusiveMaximum)];
  const [min, max] = [
    bound(schema.minimum) ?? above ?? -Infinity,
    bound(schema.maximum) ?? below ?? Infinity,
  ];
  const candidates = [
    step,
    Math.ceil(min / step) * step,
    min + step,
    Math.floor(max / step) * step,
    max - step,
    (min + max) / 2,
  ];
  const fits = (value: number): boolean =>
    Number.isFinite(value) && value >= min && value <= max && value !== above && value !== below;
  return candidates.find(fits) ?? step;
}

function bound(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined;
}

function pointer(root: unknown, reference: string): unknown {
  if (!reference.startsWith('#')) return undefined;
  const keys = reference
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  return keys.reduce(
    (node, key) => (isObject(node) && Object.hasOwn(node, key) ? node[key] : undefined),
    root,
  );
}
