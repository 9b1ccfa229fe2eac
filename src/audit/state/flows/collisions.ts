import type { JWTPayload } from 'jose';

/** A handle that makes the attacker's joined key equal to the victim's: `before` + the victim's handle + `after`. */
export interface Shift {
  victim: 'owner' | 'other';
  before: string;
  after: string;
  /** The key format that it tests, such as "user:handle". */
  format: string;
  /** The ids themselves hold the separator, so they were made for this test. */
  suggested: boolean;
}

export type IdPair = readonly [owner: string, other: string];

const SEPARATORS = [':', '|', '/', '#', '@', '-', '_', '.', '::'];

/** How a server may name the two users: by subject, or by issuer and subject joined. */
export function idPairsOf(owner: JWTPayload | undefined, other: JWTPayload | undefined): IdPair[] {
  if (typeof owner?.sub !== 'string' || typeof other?.sub !== 'string') return [];
  const subjects: IdPair = [owner.sub, other.sub];
  if (!owner.iss || !other.iss) return [subjects];
  const joined = SEPARATORS.flatMap((separator): IdPair[] => [
    [`${owner.iss}${separator}${owner.sub}`, `${other.iss}${separator}${other.sub}`],
    [`${owner.sub}${separator}${owner.iss}`, `${other.sub}${separator}${other.iss}`],
  ]);
  return [subjects, ...joined];
}

/** Every way to move the boundary between user and handle, for ids of which one begins or ends with the other. */
export function shiftsFor(pairs: readonly IdPair[]): Shift[] {
  const shifts = pairs.flatMap(([owner, other]) => {
    const [victim, long, short] =
      owner.length >= other.length ? (['owner', owner, other] as const) : (['other', other, owner] as const);
    const found: Shift[] = [];
    if (long.startsWith(short)) {
      const rest = long.slice(short.length);
      for (const separator of separatorsAt(rest)) {
        found.push({
          victim,
          before: rest.slice(separator.length) + separator,
          after: '',
          format: `user${separator}handle`,
          suggested: separator !== '',
        });
      }
    }
    if (long.endsWith(short)) {
      const rest = long.slice(0, long.length - short.length);
      for (const reversed of separatorsAt([...rest].reverse().join(''))) {
        const separator = rest.slice(rest.length - reversed.length);
        found.push({
          victim,
          before: '',
          after: separator + rest.slice(0, rest.length - separator.length),
          format: `handle${separator}user`,
          suggested: separator !== '',
        });
      }
    }
    return found.filter(({ before, after }) => before + after !== '');
  });
  return [
    ...new Map(
      shifts.map((shift) => [JSON.stringify([shift.victim, shift.before, shift.after]), shift]),
    ).values(),
  ];
}

/** Each start of the punctuation at the edge of an id could be the separator, and so could nothing. */
function separatorsAt(rest: string): string[] {
  const run = /^[^\p{L}\p{N}]*/u.exec(rest)?.[0].slice(0, 4) ?? '';
  return Array.from({ length: run.length + 1 }, (_, cut) => run.slice(0, run.length - cut));
}
