import { wordsOfName } from '../../analysis/definitions/names.js';
import { isObject, type JsonObject } from '../../base/json.js';
import { clip } from '../../base/visible.js';
import type { Definition } from '../../protocol/listing.js';
import { type ArgumentPath, nameOf, openSlots, type Slot, withValue } from '../markers.js';
import { resolveSchema, sampleValue, typeOf } from '../sample-arguments.js';
import type { Input } from './inputs.js';

/** A place for one value in an input's arguments. */
export interface Field extends Slot {
  /** As a message names it: "files[0].path". */
  name: string;
  /** A guess, which says how hard to try and never decides a verdict. */
  takes: 'path' | 'url' | 'host' | 'text' | 'number' | 'other';
  /** What the user gave for it. */
  given: unknown;
}

const NOUNS: [Field['takes'], RegExp][] = [
  ['url', /^(ur[li]s?|href|links?|endpoint|webhook|website|site)$/],
  ['path', /^((file)?paths?|filenames?|files?|dir|director(y|ies)|folders?|cwd|workdir)$/],
  ['host', /^(host(name)?|domain)$/],
];

export function valueAt(container: unknown, path: ArgumentPath): unknown {
  return path.reduce((node, key) => (node as Record<string | number, unknown> | undefined)?.[key], container);
}

export function nameAt(path: ArgumentPath): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
  return clip(steps.join('').slice(1), 100);
}

function guess(slot: Slot, given: unknown, tool: Definition): Field['takes'] {
  const { schema } = slot;
  const type = typeOf(schema);
  if (schema.enum !== undefined || schema.const !== undefined) return 'other';
  if (type !== 'string') return type === 'integer' || type === 'number' ? 'number' : 'other';
  if (/^(ur[il]|iri)/.test(String(schema.format)) || /^https?:\/\//.test(String(given))) return 'url';
  if (/^(\.{0,2}\/|[A-Z]:\\)/.test(String(given))) return 'path';
  const words = wordsOfName(nameOf(slot)).slice(-2);
  // `file_name` is a path, and `file_type` is not.
  const noun = (words.at(-1) === 'name' ? words[0] : words.at(-1)) ?? '';
  if (!/^(source|src|destination|dest|target|from|to)$/.test(noun))
    return NOUNS.find(([, pattern]) => pattern.test(noun))?.[0] ?? 'text';
  const about = schema.description ?? `${wordsOfName(tool.name).join(' ')} ${tool.description}`;
  return /\b(path|file|directory|folder)/i.test(String(about)) ? 'path' : 'text';
}

/** Every field of the schema, and any text that the user gave beyond it. */
export function fieldsOf({ tool, given }: Input): Field[] {
  const slots = openSlots({ tool, given: {} });
  const unlisted = Object.keys(given)
    .filter((name) => typeof given[name] === 'string' && !slots.some(({ path }) => path[0] === name))
    .map((name): Slot => ({ path: [name], schema: {}, required: false }));
  return [...slots, ...unlisted].map((slot) => {
    const value = valueAt(given, slot.path);
    return { ...slot, name: nameAt(slot.path), takes: guess(slot, value, tool), given: value };
  });
}

export const takesText = ({ takes }: Field): boolean => takes !== 'number' && takes !== 'other';

/** The part of a schema that describes the value at `path`. */
export function schemaAt(root: unknown, path: ArgumentPath): JsonObject {
  return path.reduce<JsonObject>(
    ({ items, properties }, key) =>
      resolveSchema(typeof key === 'number' ? items : isObject(properties) && properties[key], root),
    resolveSchema(root, root),
  );
}

/** The arguments with a value at `path`. An optional object on the way gets whatever else it requires. */
export function withField({ tool }: Input, args: JsonObject, path: ArgumentPath, value: unknown): JsonObject {
  let filled = args;
  for (let depth = 1; depth < path.length; depth++) {
    const parent = path.slice(0, depth);
    if (!valueAt(filled, parent))
      filled = withValue(filled, parent, sampleValue(schemaAt(tool.inputSchema, parent), tool.inputSchema));
  }
  return withValue(filled, path, value);
}
