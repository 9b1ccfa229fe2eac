import type { Observation } from '../observation.js';

const MAX_DEPTH = 32;
/** What differs between two answers that say the same. */
const NOT_CONTENT = new Set(['_meta', 'ttlMs', 'cacheScope']);

export interface Text {
  /** The key that holds it. */
  key: string;
  text: string;
}

/** Every value in a message as text. A resource's `blob` is decoded. */
export function textsIn(value: unknown, key = '', into: Text[] = [], depth = 0): Text[] {
  if (typeof value !== 'object' || value === null) {
    const text = String(value ?? '');
    into.push({ key, text: key === 'blob' ? Buffer.from(text, 'base64').toString() : text });
  } else if (depth < MAX_DEPTH) {
    for (const [name, child] of Object.entries(value)) {
      if (!NOT_CONTENT.has(name)) textsIn(child, Array.isArray(value) ? key : name, into, depth + 1);
    }
  }
  return into;
}

/** All that an answer says, be it a result or an error. */
export function textOf({ exchange: { response, body } }: Observation): string {
  if (!response) return body;
  return textsIn(response.result ?? response.error)
    .map(({ text }) => text)
    .join('\n');
}

function spellingsOf(value: string): string[] {
  const quoted = JSON.stringify(value).slice(1, -1);
  const escaped = ["'", '"'].flatMap((quote) =>
    [`\\${quote}`, quote + quote].map((spelling) => value.replaceAll(quote, spelling)),
  );
  return [quoted, ...escaped, encodeURIComponent(value), encodeURI(value), value];
}

/** An answer without its echoes of the values given, so that two answers can be compared. */
export function gistOf(answer: Observation, ...values: string[]): string {
  const echoes = values.filter(Boolean).flatMap(spellingsOf);
  const rest = echoes.reduce((text, echo) => text.replaceAll(echo, '\0'), textOf(answer));
  return `${answer.outcome}\n${rest}`;
}

/** A gist without what changes from call to call: times, counters, ids and the audit's own paths. */
export function shapeOf(gist: string): string {
  return gist.replace(/[^\s"']+/g, (word) => (/[\d\0]/.test(word) ? '#' : word));
}
