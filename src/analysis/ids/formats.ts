import { isIP } from 'node:net';
import type { Part } from './part.js';
import { UUID } from './uuid.js';

/** A well-known kind of id. It gives a name to what the analysis found, and never lowers the bits. */
export interface Format {
  pattern: string;
  name: string;
  /** Whether the format is by itself a rule that can be followed. */
  ruled: boolean;
  fits(id: string, parts: readonly Part[]): boolean;
}

const has = (parts: readonly Part[], ...patterns: string[]): boolean =>
  patterns.every((pattern) => parts.some((part) => part.pattern === pattern));

/** Where 64-bit systems put the heap and mapped memory, and where Go puts its arena. */
const HEAPS = [
  [0x5500_0000_0000, 0x8000_0000_0000],
  [0xaaaa_0000_0000, 0x1_0000_0000_0000],
  [0xc0_0000_0000, 0xc1_0000_0000],
] as const;

function isPointer(id: string): boolean {
  // The last group of a UUID has the length of a pointer.
  if (UUID.test(id)) return false;
  const numbers = [
    ...(id.match(/(?<!\d)\d{12,15}(?!\d)/g) ?? []).map(Number),
    ...(id.match(/(?<![\da-f])[\da-f]{10,16}(?![\da-f])/gi) ?? []).map((hex) => Number(`0x${hex}`)),
  ];
  return numbers.some((value) => value % 8 === 0 && HEAPS.some(([from, to]) => value >= from && value < to));
}

function isSocketAddress(id: string): boolean {
  const match =
    /(?:\[([\da-f:.]{2,45})\]|((?:\d{1,3}\.){3}\d{1,3})|^([\da-f:]{2,39}))[:_-]\d{2,5}(?!\d)/i.exec(id);
  if (!match || /\d/.test(id.replace(match[0], ''))) return false;
  return isIP(match[1] ?? match[2] ?? match[3] ?? '') !== 0;
}

const ULID = /(?<![a-z\d])0[\da-hjkmnp-tv-z]{25}$/i;

const FORMATS: readonly Format[] = [
  { pattern: 'network-address', name: 'a network address and port', ruled: true, fits: isSocketAddress },
  {
    pattern: 'object-id',
    name: 'a MongoDB ObjectId',
    ruled: true,
    fits: (id, parts) => /(?<![a-z\d])[5-9][\da-f]{23}$/.test(id) && has(parts, 'counter'),
  },
  {
    pattern: 'monotonic-ulid',
    name: 'a monotonic ULID',
    ruled: true,
    fits: (id, parts) => ULID.test(id) && (has(parts, 'monotonic') || has(parts, 'counter')),
  },
  {
    pattern: 'ulid',
    name: 'a ULID',
    ruled: false,
    fits: (id, parts) => ULID.test(id) && has(parts, 'clock'),
  },
  {
    pattern: 'memory-address',
    name: 'a memory address',
    ruled: true,
    fits: (id, parts) => parts.length > 0 && isPointer(id),
  },
];

export function formatOf(ids: readonly string[], parts: readonly Part[]): Format | undefined {
  return FORMATS.find((format) => ids.every((id) => format.fits(id, parts)));
}
