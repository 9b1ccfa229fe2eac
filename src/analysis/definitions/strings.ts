import type { JsonObject } from '../../base/json.js';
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
}

/** A field, and where it stands in its definition. */
export interface PlacedField extends Field {
  key: string;
  holder: Holder;
}

/** An object or an array in a definition. */
interface Holder {
  value: JsonObject;
  key: string;
  holder: Holder | undefined;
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

export function pathOf(field: PlacedField): JsonPath {
  const path: (string | number)[] = [];
  for (let at: PlacedField | Holder = field; at.holder; at = at.holder)
    path.push(Array.isArray(at.holder.value) ? Number(at.key) : at.key);
  return path.reverse();
}

/** Whether the text is the name of an argument that the model fills in. */
export function namesParameter({ role, text, parameter }: Field): boolean {
  return role === 'input' && text === parameter;
}

/** Every key and string of a definition, known field or not. It keeps its own queue, so any depth is safe. */
export function fieldsOf(definition: Definition): PlacedField[] {
  const fields: PlacedField[] = [];
  const queue: Holder[] = [
    { value: definition, key: '', holder: undefined, role: 'other', parameter: undefined },
  ];
  for (let next = 0; next < queue.length; next++) {
    const holder = queue[next] as Holder;
    const members = holder.value;
    const isSwitch = members.type === 'boolean';
    const isList = Array.isArray(members);
    const argument =
      holder.holder?.key === 'arguments' && typeof members.name === 'string' ? members.name : undefined;
    for (const key in members) {
      const value = members[key];
      const inner = typeof value === 'object' && value !== null ? (value as JsonObject) : undefined;
      const role = holder.holder ? holder.role : (ROLES.get(key) ?? 'other');
      const parameter = holder.key === 'properties' ? key : (argument ?? holder.parameter);
      const namesSwitch = inner?.type === 'boolean';
      if (!isList)
        fields.push({ text: key, role, isKey: true, isSwitch: namesSwitch, parameter, key, holder });
      if (typeof value === 'string')
        fields.push({ text: value, role, isKey: false, isSwitch, parameter, key, holder });
      else if (inner) queue.push({ value: inner, key, holder, role, parameter });
    }
  }
  return fields;
}
