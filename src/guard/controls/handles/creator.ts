import { crc32 } from 'node:zlib';
import type { RE2JS } from 're2js';
import { linearPattern } from '../../../analysis/linear-pattern.js';
import { isObject, type JsonObject, tryParseJson } from '../../../base/json.js';
import type { HandleKind } from '../../config/handles.js';
import { ValuePath } from '../value-path.js';
import type { Kind } from './kind.js';
import { handleTexts, MAX_HANDLES } from './values.js';

/** A shorter number or word, such as a quantity of 1, may well equal a new handle by chance. */
const DISTINCTIVE_LENGTH = 6;
/** Longer text is a document, whose words no server takes for an id. */
const MAX_SPLIT_LENGTH = 1024;
const ID_NAMES = ['id', 'key', 'handle', 'name'];

function plainName(key: string): string {
  return key.toLowerCase().replace(/[_-]|s$/g, '');
}

/** Servers trim and change case before they echo. A collision can only refuse the sender's own call. */
export function fingerprint(value: string): number {
  const number = /^\s*\d+\s*$/.test(value) ? String(Number(value)) : undefined;
  return crc32(number ?? value.trim().toLowerCase());
}

function textsOf({ content }: JsonObject): string[] {
  const blocks = Array.isArray(content) ? content : [];
  return blocks
    .filter(isObject)
    .flatMap(({ text, uri, resource }) => [text, uri, isObject(resource) && resource.uri])
    .filter((text) => typeof text === 'string');
}

/** The text in which a result stands, and the keys that lead to it. */
export interface Source {
  text: string;
  keys: string[];
}

/** A tool that creates handles of one kind. */
export class Creator {
  readonly kind: Kind;
  readonly #place: ValuePath | RE2JS;
  readonly #idNames: Set<string>;

  constructor(kind: Kind, { field, pattern = '' }: HandleKind['created'][number]) {
    this.kind = kind;
    this.#place = field === undefined ? linearPattern(pattern) : new ValuePath(field);
    const paths = [field, ...kind.config.used.map(({ argument }) => argument)];
    const names = paths.flatMap((path) => (path === undefined ? [] : new ValuePath(path).lastName));
    this.#idNames = new Set([...names, ...ID_NAMES, kind.name].map(plainName));
  }

  /** Adds whatever in the arguments could come back looking like a new handle. */
  noteSent(value: unknown, sent: Set<number>, key = ''): void {
    if (typeof value === 'object' && value !== null) {
      for (const [name, member] of Object.entries(value))
        this.noteSent(member, sent, Array.isArray(value) ? key : name);
      return;
    }
    const text = String(value);
    const byChance =
      text.length < DISTINCTIVE_LENGTH && /^\d*$/.test(text) && !this.#idNames.has(plainName(key));
    if (!byChance) sent.add(fingerprint(text));
    const words = text.length <= MAX_SPLIT_LENGTH ? text.split(/[^\w-]+/) : [];
    for (const word of words) if (word.length >= DISTINCTIVE_LENGTH) sent.add(fingerprint(word));
    for (const match of this.#matches(text, Number.POSITIVE_INFINITY)) sent.add(fingerprint(match));
  }

  /** The values in a result that stand where a new handle would. */
  candidates(result: JsonObject, source: Source): string[] {
    const place = this.#place;
    if (!(place instanceof ValuePath))
      return textsOf(result).flatMap((text) => this.#matches(text, MAX_HANDLES));
    const read = (root: unknown, text: string, keys: string[]): string[] =>
      handleTexts(place.find(root) ?? [], text, keys) ?? [];
    let found = read(result.structuredContent, source.text, [...source.keys, 'structuredContent']);
    for (const text of textsOf(result)) if (found.length === 0) found = read(tryParseJson(text), text, []);
    return found.filter((value) => value !== '');
  }

  /** Prose may go on to mention other handles, so only its first counts. */
  get grantsOne(): boolean {
    return !(this.#place instanceof ValuePath);
  }

  #matches(text: string, max: number): string[] {
    if (this.#place instanceof ValuePath) return [];
    const matcher = this.#place.matcher(text);
    const found: string[] = [];
    while (found.length < max && matcher.find()) found.push(matcher.group(matcher.groupCount()) ?? '');
    return found.filter((value) => value !== '');
  }
}
