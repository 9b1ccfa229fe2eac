import { isRequest } from '../../../protocol/jsonrpc.js';
import type { Call } from '../../pipeline/control.js';
import { fingerprint, type Sent, tidied } from '../../pipeline/sent.js';
import type { Creator } from './creator.js';

/** A shorter number or word, such as a quantity of 1, may well equal a new handle by chance. */
const DISTINCTIVE_LENGTH = 6;
/** Longer text is a document, whose words no server takes for an id. */
const MAX_SPLIT_LENGTH = 1024;
/** Up to this many values, searching a text for each is cheaper than taking it apart. */
const MAX_SEARCHED = 8;
const BETWEEN_WORDS = /[^\w-]+/;

/** Visits each key and each plain value, with the key that it stands under, until `visit` says true. */
function someText(value: unknown, key: string, visit: (text: string, key: string) => boolean): boolean {
  if (typeof value !== 'object' || value === null) return value !== undefined && visit(String(value), key);
  if (Array.isArray(value)) return value.some((item) => someText(item, key, visit));
  for (const name in value)
    if (visit(name, '') || someText((value as Record<string, unknown>)[name], name, visit)) return true;
  return false;
}

/** Reads the request only when asked, and then only for the few values that a result names. */
export class Echoes implements Sent {
  readonly #parts: unknown[];
  readonly #creators: readonly Creator[];
  #listed: { max: number; fingerprints: number[] | undefined } | undefined;

  constructor({ params, envelope: { message } }: Call, creators: readonly Creator[]) {
    // The server chose the `requestState`, and may have put the coming handle in it.
    const { name: _name, requestState: _state, ...chosen } = params;
    // An id that is a number counts up, as a server's handles may.
    const id = isRequest(message) && typeof message.id === 'string' ? message.id : undefined;
    this.#parts = [id, ...Object.values(chosen)];
    this.#creators = creators;
  }

  among(values: readonly string[]): Set<string> {
    const unseen = new Set(values.map(tidied));
    // A long number is rounded by tidying, so the text that held it may not contain it.
    const searchable =
      unseen.size <= MAX_SEARCHED && ![...unseen].some((value) => /^[\d.e+]{16,}$|[σς]/.test(value));
    const searched = searchable ? [...unseen] : undefined;
    someText(this.#parts, '', (text, key) => {
      const lower = text.toLowerCase();
      if (!searched || searched.some((value) => lower.includes(value)))
        for (const piece of this.#piecesOf(text, key)) unseen.delete(tidied(piece));
      return unseen.size === 0;
    });
    return new Set(values.filter((value) => !unseen.has(tidied(value))));
  }

  fingerprints(max: number): number[] | undefined {
    if (this.#listed?.max !== max) {
      const pieces = new Set<string>();
      const tooMany = someText(this.#parts, '', (text, key) => {
        for (const piece of this.#piecesOf(text, key)) pieces.add(piece);
        return pieces.size > max;
      });
      this.#listed = { max, fingerprints: tooMany ? undefined : [...pieces].map(fingerprint) };
    }
    return this.#listed.fingerprints;
  }

  #piecesOf(text: string, key: string): string[] {
    const short = text.length < DISTINCTIVE_LENGTH;
    const byChance = short && /^\d*$/.test(text) && !this.#creators.some((creator) => creator.namesId(key));
    const pieces = byChance ? [] : [text];
    if (!short && text.length <= MAX_SPLIT_LENGTH && BETWEEN_WORDS.test(text))
      for (const word of text.split(BETWEEN_WORDS)) if (word.length >= DISTINCTIVE_LENGTH) pieces.push(word);
    for (const creator of this.#creators)
      for (const match of creator.matches(text, Number.POSITIVE_INFINITY)) pieces.push(match);
    return pieces;
  }
}
