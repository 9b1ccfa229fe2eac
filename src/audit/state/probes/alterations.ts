import { isObject, type JsonObject, tryParseJson } from '../../../base/json.js';
import { newMarker } from '../../markers.js';

/** An altered `requestState`. No alteration could name anyone else's data, or change what a tool does to it. */
export interface Alteration {
  state: string;
  /** As a phrase: "with one character changed". */
  how: string;
  /** Put into the state. If the result shows it, the server acted on the alteration. */
  marker?: string;
}

const ENCODINGS = ['utf8', 'base64url', 'base64', 'hex'] as const;
const SIGNATURE = /^(sig|signature|mac|hmac|tag)$/i;

/** Ways to alter a state so that it still parses: a server that only decodes it then has no reason to refuse. */
export function alterationsOf(state: string, markers: readonly string[]): Alteration[] {
  const parts = tryParseJson(state) ? [state] : state.split('.');
  // The payload of a JWT comes after a header that is JSON too.
  for (const [index, part] of [...parts.entries()].reverse()) {
    for (const encoding of ENCODINGS) {
      const text = Buffer.from(part, encoding).toString();
      const payload = tryParseJson(text);
      if (!isObject(payload)) continue;
      const rebuilt = (json: string): string =>
        parts.with(index, Buffer.from(json).toString(encoding)).join('.');
      return alterPayload(text, payload, markers).map(({ state: json, ...rest }) => ({
        ...rest,
        state: rebuilt(json),
      }));
    }
  }
  const known = markers.find((marker) => state.includes(marker));
  if (known) return [swapMarker(state, known)];
  // A short state may be a number in a table, whose neighbours are other users'.
  return [
    state.length >= 20
      ? { state: flip(state), how: 'with one character changed' }
      : { state: `${state}-${newMarker()}`, how: 'with text added' },
  ];
}

function alterPayload(text: string, payload: JsonObject, markers: readonly string[]): Alteration[] {
  const known = markers.find((marker) => text.includes(marker));
  const signature = Object.keys(payload).find(
    (key) => SIGNATURE.test(key) && typeof payload[key] === 'string',
  );
  // A signature inside the payload may cover only the fields that the server knows.
  const other = signature
    ? {
        state: JSON.stringify({ ...payload, [signature]: flip(String(payload[signature])) }),
        how: 'with its signature changed',
      }
    : {
        state: JSON.stringify({ ...payload, bulwark: 1 }),
        how: 'decoded, given one more field and encoded again',
      };
  return known ? [swapMarker(text, known), other] : [other];
}

function swapMarker(text: string, known: string): Alteration {
  const marker = newMarker();
  return { state: text.replaceAll(known, marker), how: 'with a value inside it replaced', marker };
}

function flip(text: string): string {
  const at = text.length >> 1;
  const offset = text.slice(at).search(/[\da-z]/i);
  const place = at + Math.max(0, offset);
  return `${text.slice(0, place)}${text[place] === '0' ? '1' : '0'}${text.slice(place + 1)}`;
}
