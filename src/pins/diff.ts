import { isObject } from '../base/json.js';
import { onFirstUse } from '../base/on-first-use.js';
import type { DiffEvidence } from '../findings/evidence.js';

const words = onFirstUse<typeof import('diff/lib/diff/word.js')>('diff/lib/diff/word.js');

type Part = DiffEvidence['parts'][number];

/** Beyond this a text counts as rewritten, which keeps the time linear in its length. */
const MAX_EDITS = 300;

/** One value that differs. `undefined` stands for a member that is not there. */
export interface Difference {
  path: string[];
  before: unknown;
  after: unknown;
}

function areRecords(before: unknown, after: unknown): boolean {
  if (!Array.isArray(before) || !Array.isArray(after)) return isObject(before) && isObject(after);
  return before.length === after.length && before.every(isObject);
}

/** The smallest values in which two JSON values differ. */
export function differences(before: unknown, after: unknown, path: string[] = []): Difference[] {
  if (!areRecords(before, after))
    return JSON.stringify(before) === JSON.stringify(after) ? [] : [{ path, before, after }];
  const old = new Map(Object.entries(before as object));
  const now = new Map(Object.entries(after as object));
  return [...new Set([...now.keys(), ...old.keys()])].flatMap((key) =>
    differences(old.get(key), now.get(key), [...path, key]),
  );
}

/** Changes that only a space divides read better as one. */
function joined(parts: readonly Part[]): Part[] {
  const result: Part[] = [];
  let [removed, added] = ['', ''];
  const flush = (): void => {
    result.push({ change: 'removed', text: removed }, { change: 'added', text: added });
    [removed, added] = ['', ''];
  };
  for (const [index, { change, text }] of parts.entries()) {
    const isGap = text === ' ' && index > 0 && index < parts.length - 1;
    if (change === 'same' && !isGap) {
      flush();
      result.push({ change, text });
      continue;
    }
    if (change !== 'added') removed += text;
    if (change !== 'removed') added += text;
  }
  flush();
  return result.filter(({ text }) => text !== '');
}

/** The parts without `added` spell the earlier text, and those without `removed` the present one. */
export function wordDiff(before: string, after: string): Part[] {
  const changes =
    before && after ? words().diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS }) : undefined;
  return joined(
    changes?.map(({ added, removed, value }) => ({
      change: added ? 'added' : removed ? 'removed' : 'same',
      text: value,
    })) ?? [
      { change: 'removed', text: before },
      { change: 'added', text: after },
    ],
  );
}

export function evidenceOf({ path, before, after }: Difference): DiffEvidence {
  // Quotes tell "1" from 1, and an empty text from none.
  const isProse = [before, after].every(
    (value) => value === undefined || (typeof value === 'string' && value),
  );
  const textOf = (value: unknown): string => (isProse ? (value as string) : JSON.stringify(value)) ?? '';
  return { kind: 'diff', label: path.join('.'), parts: wordDiff(textOf(before), textOf(after)) };
}
