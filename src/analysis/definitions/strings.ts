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
  path(): JsonPath;
}

interface Node {
  value: unknown;
  key: string | number;
  parent: Node | undefined;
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

function pathOf(node: Node): JsonPath {
  const path: (string | number)[] = [];
  for (let at: Node | undefined = node; at; at = at.parent) path.push(at.key);
  return path.reverse();
}

function childrenOf(parent: Node, value: object): Node[] {
  const argument = parent.parent?.key === 'arguments' && 'name' in value ? value.name : undefined;
  const inherited = typeof argument === 'string' ? argument : parent.parameter;
  return Object.entries(value).map(([key, child]) => ({
    value: child,
    key: Array.isArray(value) ? Number(key) : key,
    parent,
    role: parent.role,
    parameter: parent.key === 'properties' ? key : inherited,
  }));
}

/** Every key and string of a definition, known field or not. It keeps its own queue, so any depth is safe. */
export function fieldsOf(definition: Definition): Field[] {
  const fields: Field[] = [];
  const queue = Object.entries(definition).map(
    ([key, value]): Node => ({
      value,
      key,
      parent: undefined,
      role: ROLES.get(key) ?? 'other',
      parameter: undefined,
    }),
  );
  for (const node of queue) {
    const { key, value, role, parameter } = node;
    const path = (): JsonPath => pathOf(node);
    if (typeof key === 'string') fields.push({ text: key, role, isKey: true, parameter, path });
    if (typeof value === 'string') fields.push({ text: value, role, isKey: false, parameter, path });
    else if (typeof value === 'object' && value !== null)
      for (const child of childrenOf(node, value)) queue.push(child);
  }
  return fields;
}
