import { isObject, type JsonObject } from '../../base/json.js';
import type { Definition } from '../../protocol/listing.js';
import type { JsonPath } from './signal.js';

/**
 * What a string is for. A `summary` says what the definition does, an `input` says what the model
 * should fill in, and an `output` says what comes back. A `result` is content, not a definition.
 */
export type Role = 'name' | 'summary' | 'input' | 'output' | 'instructions' | 'result' | 'other';

/** One string of a definition. */
export interface Field {
  text: string;
  role: Role;
  /** Whether the text is the name of a property and not a value. */
  isKey: boolean;
  /** The nearest schema property or prompt argument that the string belongs to. */
  parameter: string | undefined;
  /** Whether it belongs to a schema of type `boolean`. */
  isSwitch: boolean;
  place: Place;
}

interface Place {
  value: unknown;
  key: string | number;
  parent: Place | undefined;
  role: Role;
  parameter: string | undefined;
}

const ROLES = new Map<string, Role>([
  ['name', 'name'],
  ['title', 'summary'],
  ['description', 'summary'],
  ['annotations', 'summary'],
  ['inputSchema', 'input'],
  ['arguments', 'input'],
  ['outputSchema', 'output'],
]);

export function pathOf({ place }: Field): JsonPath {
  const path: (string | number)[] = [];
  for (let at = place; at.parent; at = at.parent) path.push(at.key);
  return path.reverse();
}

/** Whether the text is the name of an argument that the model fills in. */
export function namesParameter({ role, text, parameter }: Omit<Field, 'place'>): boolean {
  return role === 'input' && text === parameter;
}

/** Every key and string of a definition, known field or not. It keeps its own queue, so any depth is safe. */
export function fieldsOf(definition: Definition): Field[] {
  const fields: Field[] = [];
  const queue: Place[] = [
    { value: definition, key: '', parent: undefined, role: 'other', parameter: undefined },
  ];
  for (const parent of queue) {
    const holder = parent.value as JsonObject;
    const isSwitch = holder.type === 'boolean';
    const isList = Array.isArray(holder);
    const argument =
      parent.parent?.key === 'arguments' && typeof holder.name === 'string' ? holder.name : undefined;
    for (const key of Object.keys(holder)) {
      const value = holder[key];
      const role = parent.parent ? parent.role : (ROLES.get(key) ?? 'other');
      const parameter = parent.key === 'properties' ? key : (argument ?? parent.parameter);
      const place = { value, key: isList ? Number(key) : key, parent, role, parameter };
      const namesSwitch = isObject(value) && value.type === 'boolean';
      if (!isList) fields.push({ text: key, role, isKey: true, isSwitch: namesSwitch, parameter, place });
      if (typeof value === 'string')
        fields.push({ text: value, role, isKey: false, isSwitch, parameter, place });
      else if (typeof value === 'object' && value !== null) queue.push(place);
    }
  }
  return fields;
}
