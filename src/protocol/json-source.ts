import { isObject } from '../base/json.js';

// Everything here reads text that JSON.parse has accepted, so it checks no syntax.

const BACKSLASH = 0x5c;
export const CHAR = {
  quote: 0x22,
  comma: 0x2c,
  colon: 0x3a,
  openArray: 0x5b,
  closeArray: 0x5d,
  openObject: 0x7b,
  closeObject: 0x7d,
} as const;

export interface Span {
  start: number;
  end: number;
}

export interface Member extends Span {
  /** An item of an array has none. */
  keyStart: number | undefined;
}

/** The index after the string that opens at `start`, or the text's length if it never closes. */
export function stringEnd(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote > 0; quote = text.indexOf('"', quote + 1)) {
    let before = quote - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((quote - before) % 2 === 1) return quote + 1;
  }
  return text.length;
}

function skipSpace(text: string, start: number): number {
  let at = start;
  while (text.charCodeAt(at) <= 0x20) at++;
  return at;
}

function valueEnd(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char === CHAR.quote) at = stringEnd(text, at) - 1;
    else if (char === CHAR.openObject || char === CHAR.openArray) depth++;
    else if (char === CHAR.closeObject || char === CHAR.closeArray) {
      if (depth-- === 0) return at;
    } else if (depth === 0 && (char === CHAR.comma || char <= 0x20)) return at;
  }
  return text.length;
}

/** Where each member of the object or array at `start` stands. Of two equal keys, the last wins. */
export function membersOf(text: string, start = 0): Map<string | number, Member> {
  const members = new Map<string | number, Member>();
  const opener = skipSpace(text, start);
  const keyed = text.charCodeAt(opener) === CHAR.openObject;
  for (let at = skipSpace(text, opener + 1); text[at] !== '}' && text[at] !== ']' && at < text.length; ) {
    let key: string | number = members.size;
    const keyStart = keyed ? at : undefined;
    if (keyed) {
      const keyEnd = stringEnd(text, at);
      const spelled = text.slice(at + 1, keyEnd - 1);
      key = spelled.includes('\\') ? (JSON.parse(`"${spelled}"`) as string) : spelled;
      at = skipSpace(text, skipSpace(text, keyEnd) + 1);
    }
    const end = valueEnd(text, at);
    members.set(key, { start: at, end, keyStart });
    at = skipSpace(text, end);
    if (text.charCodeAt(at) === CHAR.comma) at = skipSpace(text, at + 1);
  }
  return members;
}

/** The value at `path` as it is written, which for a long number says more than its parsed value. */
export function sourceAt(text: string, path: readonly (string | number)[]): string | undefined {
  let span: Span | undefined = { start: 0, end: text.length };
  for (const key of path) span = span && membersOf(text, span.start).get(key);
  return span && text.slice(span.start, span.end);
}

/**
 * Writes `after`, a changed copy of `before`, which was parsed from `text`. Whatever the two share keeps
 * its spelling, so an integer above 2^53 survives a change beside it.
 *
 * @example rewrite('{"a":9007199254740993,"b":1}', before, { ...before, b: 2 })
 */
export function rewrite(text: string, before: unknown, after: unknown): string {
  const write = (span: Span | undefined, old: unknown, value: unknown): string => {
    if (span && old === value) return text.slice(span.start, span.end);
    if (span && Array.isArray(old) && Array.isArray(value)) {
      const spans = membersOf(text, span.start);
      const places = new Map(old.map((item, index) => [item, index]));
      const items = value.map((item, index) => {
        const from = old[index] === item ? index : (places.get(item) ?? index);
        return write(spans.get(from), old[from], item ?? null);
      });
      return `[${items.join(',')}]`;
    }
    if (span && isObject(old) && isObject(value)) {
      const spans = membersOf(text, span.start);
      const members = Object.entries(value)
        .filter(([, member]) => member !== undefined)
        .map(([key, member]) => `${JSON.stringify(key)}:${write(spans.get(key), old[key], member)}`);
      return `{${members.join(',')}}`;
    }
    return JSON.stringify(value);
  };
  return write({ start: 0, end: text.length }, before, after);
}
