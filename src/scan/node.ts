import type { DocumentPath } from '../analysis/documents/index.js';
import { isObject } from '../base/json.js';
import type { Setting, Word } from './launch/word.js';

/** A value of unknown shape in a document, which knows its own path. Missing values are nodes too. */
export class Node {
  readonly value: unknown;
  readonly path: DocumentPath;

  constructor(value: unknown, path: DocumentPath = []) {
    this.value = value;
    this.path = path;
  }

  /** The key or index under which the node stands. */
  get key(): string {
    return String(this.path.at(-1) ?? '');
  }

  /** YAML writes an empty section as null. */
  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  at(...keys: string[]): Node {
    const step = (value: unknown, key: string): unknown =>
      isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
    return new Node(keys.reduce(step, this.value), [...this.path, ...keys]);
  }

  /** The child under the first of these keys that is there. */
  first(...keys: string[]): Node {
    return this.at(keys.find((key) => this.at(key).exists) ?? keys[0] ?? '');
  }

  /** The values of an object or an array. */
  children(): Node[] {
    if (Array.isArray(this.value))
      return this.value.map((item, index) => new Node(item, [...this.path, index]));
    return isObject(this.value) ? Object.keys(this.value).map((key) => this.at(key)) : [];
  }

  /** A string, number or boolean, as text. */
  word(): Word | undefined {
    return this.exists && typeof this.value !== 'object'
      ? { text: String(this.value), path: this.path }
      : undefined;
  }

  /** The scalars of a list. */
  words(): Word[] {
    return Array.isArray(this.value) ? this.children().flatMap((child) => child.word() ?? []) : [];
  }

  /** Every scalar at or below this node, under its key. */
  settings(): Setting[] {
    const word = this.word();
    const name = String(this.path.findLast((key) => typeof key === 'string') ?? '');
    return word ? [{ name, ...word }] : this.children().flatMap((child) => child.settings());
  }
}
