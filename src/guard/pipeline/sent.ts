import { crc32 } from 'node:zlib';

/** What a creating call held that could come back looking like a new handle. */
export interface Sent {
  /** Those of the values that the call held. */
  among(values: readonly string[]): Set<string>;
  /** A form that outlasts a broken stream, or `undefined` if that would take more than `max` numbers. */
  fingerprints(max: number): number[] | undefined;
}

/** Servers trim, change case and read numbers before they echo. */
export function tidied(value: string): string {
  const text = value.trim();
  return /^\d+$/.test(text) ? String(Number(text)) : text.toLowerCase();
}

/** A collision can only refuse the sender's own call. */
export function fingerprint(value: string): number {
  return crc32(tidied(value));
}

/** What is known of a call from its fingerprints. */
export function remembered(fingerprints: number[]): Sent {
  const known = new Set(fingerprints);
  return {
    among: (values) => new Set(values.filter((value) => known.has(fingerprint(value)))),
    fingerprints: (max) => (fingerprints.length <= max ? fingerprints : undefined),
  };
}
