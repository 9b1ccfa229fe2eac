import { deflateSync, gzipSync, unzipSync } from 'node:zlib';
import { isHandleName } from '../../../analysis/tool-roles.js';
import { tryParseJson } from '../../../base/json.js';
import { newMarker } from '../../markers.js';

/** An altered `requestState`. No alteration could name anyone else's data. */
export interface Alteration {
  state: string;
  /** As a phrase: "with one character changed". */
  how: string;
  /** Put into the state. If the result shows it, the server acted on the alteration. */
  marker?: string;
}

const ENCODINGS = ['base64url', 'base64', 'hex'] as const;
const MAX_ALTERATIONS = 3;
const MAX_LAYERS = 8;
const MAX_LENGTH = 64 * 1024;
const MAX_PARTS = 16;
/** An envelope's own fields may lie outside its signature, and nothing depends on them. */
const ENVELOPE = /^(v|ver|version|alg|typ|kid)$/i;
const SIGNATURE = /^(?![\da-f]{8}-)[\w+/-]{27,}={0,2}$/;

/**
 * Ways to change a value inside a state so that the rest still parses: a server that only decodes it then
 * has no reason to refuse. Adding a field would prove nothing, since a signature need not cover unknown ones.
 */
export function alterationsOf(state: string, markers: readonly string[]): Alteration[] {
  const found = state.length > MAX_LENGTH ? [] : inText(state, markers, 0);
  if (found.length > 0)
    return found.sort((a, b) => Number(!a.marker) - Number(!b.marker)).slice(0, MAX_ALTERATIONS);
  // A short state may be a number in a table, whose neighbours are other users'.
  if (state.length < 20) return [{ state: `${state}-${newMarker()}`, how: 'with text added' }];
  const at = (state.length >> 1) + Math.max(0, state.slice(state.length >> 1).search(/[\da-z]/i));
  return [
    {
      state: `${state.slice(0, at)}${state[at] === '0' ? '1' : '0'}${state.slice(at + 1)}`,
      how: 'with one character changed',
    },
  ];
}

function wrapped(inner: Alteration[], wrap: (state: string) => string): Alteration[] {
  return inner.map((alteration) => ({ ...alteration, state: wrap(alteration.state) }));
}

/** Looks through JSON, and through encoded runs such as the payload of a JWT or what follows `v1:`. */
function inText(text: string, markers: readonly string[], layer: number): Alteration[] {
  if (layer > MAX_LAYERS) return [];
  const value = tryParseJson(text);
  if (typeof value === 'object' && value !== null)
    return inJson(value, '', markers, layer + 1, (changed) => JSON.stringify(changed));
  const known = markers.find((marker) => text.includes(marker));
  if (known) {
    const marker = newMarker();
    return [{ state: text.replaceAll(known, marker), how: 'with a value inside it replaced', marker }];
  }
  return [...text.matchAll(/[\w+/-]{12,}={0,2}/g)].slice(0, MAX_PARTS).flatMap(({ 0: run, index }) => {
    const prefix = /^[a-z\d]{1,10}[_-]/i.exec(run)?.[0].length ?? 0;
    for (const skip of new Set([0, prefix])) {
      const inner = inEncoded(run.slice(skip), markers, layer + 1);
      if (inner.length > 0)
        return wrapped(
          inner,
          (state) => text.slice(0, index + skip) + state + text.slice(index + run.length),
        );
    }
    return [];
  });
}

function inEncoded(run: string, markers: readonly string[], layer: number): Alteration[] {
  for (const encoding of ENCODINGS) {
    const bytes = Buffer.from(run, encoding);
    if (bytes.toString(encoding) !== run) continue;
    const unpacked = tryUnzip(bytes);
    const text = (unpacked ?? bytes).toString();
    const inner = text.includes('\ufffd') ? [] : inText(text, markers, layer);
    if (inner.length > 0)
      return wrapped(inner, (state) =>
        (unpacked ? repack(state, bytes) : Buffer.from(state)).toString(encoding),
      );
  }
  return [];
}

function inJson(
  value: unknown,
  key: string,
  markers: readonly string[],
  layer: number,
  rebuild: (value: unknown) => string,
): Alteration[] {
  if (typeof value === 'object' && value !== null) {
    if (layer > MAX_LAYERS) return [];
    const fields = Object.entries(value)
      .filter(([name]) => !ENVELOPE.test(name))
      .slice(0, MAX_PARTS);
    // A signature need not cover fields that nothing reads, so beside one only it and our own text are changed.
    const isSigned = fields.some(([, child]) => SIGNATURE.test(String(child)));
    return fields
      .filter(
        ([, child]) =>
          !isSigned ||
          SIGNATURE.test(String(child)) ||
          markers.some((marker) => JSON.stringify(child).includes(marker)),
      )
      .flatMap(([name, child]) =>
        inJson(child, Array.isArray(value) ? 'id' : name, markers, layer + 1, (changed) =>
          rebuild(Array.isArray(value) ? value.with(Number(name), changed) : { ...value, [name]: changed }),
        ),
      );
  }
  if (typeof value === 'string') {
    const inner = inText(value, markers, layer);
    return inner.length > 0
      ? wrapped(inner, rebuild)
      : [{ state: rebuild(value + newMarker()), how: 'with text added to a value inside it' }];
  }
  // The next id is somebody else's.
  const isAmount =
    typeof value === 'number' &&
    value + 1 !== value &&
    !isHandleName(key) &&
    !/user|owner|account|tenant|^(sub|uid)$/i.test(key);
  return isAmount ? [{ state: rebuild(value + 1), how: 'with a number inside it raised by one' }] : [];
}

function tryUnzip(bytes: Buffer): Buffer | undefined {
  try {
    return unzipSync(bytes, { maxOutputLength: MAX_LENGTH });
  } catch {
    return undefined;
  }
}

/** Compresses as the original was: gzip starts with 0x1f, and anything else that unzips is zlib. */
function repack(text: string, original: Buffer): Buffer {
  return original[0] === 0x1f ? gzipSync(text) : deflateSync(text);
}
