import type { JsonObject } from '../../base/json.js';

/** Far beyond any real config or schema, and well within the stack of every reader of the value. */
const MAX_DEPTH = 256;

/** A value and where it stands in the text. Every syntax is read into this form. */
export interface Tree {
  value: unknown;
  offset: number;
  /** After the value. A table of TOML may be spread over the file, and has none. */
  end?: number;
  /** Of the key under which the parent object holds it. */
  keyOffset?: number;
  children?: Map<string, Tree>;
}

/** Something that this reader accepts, and a stricter one would refuse or read differently. */
export type QuirkKind = 'comment' | 'trailing-comma' | 'repeated-key';

export type OnQuirk = (kind: QuirkKind, offset: number) => void;

/** A syntax error. Its message never quotes the text, which may hold a secret. */
export class Malformed extends Error {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}

export function checkDepth(depth: number, offset: number): void {
  if (depth > MAX_DEPTH) throw new Malformed(`values are nested more than ${MAX_DEPTH} levels deep`, offset);
}

/** Puts `child` under a key of an object, or an index of an array. */
export function attach(parent: Tree, key: string | number, child: Tree): void {
  parent.children ??= new Map();
  parent.children.set(String(key), child);
  const container = parent.value as JsonObject;
  // Assigning `__proto__` would replace the prototype. JSON.parse makes it an ordinary key too.
  if (key === '__proto__') {
    const ordinary = { enumerable: true, writable: true, configurable: true };
    Object.defineProperty(container, key, { ...ordinary, value: child.value });
  } else container[key] = child.value;
}
