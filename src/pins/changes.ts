import { definitionSignals, textSignals } from '../analysis/definitions/analyse.js';
import { type ServerContext, serverContext } from '../analysis/definitions/context.js';
import type { Signal } from '../analysis/definitions/signal.js';
import type { DiffEvidence } from '../findings/evidence.js';
import { SEVERITIES } from '../findings/result.js';
import type { Definition } from '../protocol/listing.js';
import { differences, evidenceOf } from './diff.js';
import {
  digestOf,
  groupedByName,
  inOrder,
  normalised,
  type Offer,
  PINNED_LISTS,
  type Pin,
  type PinnedLaunch,
  type PinnedList,
} from './pin.js';
import { ADDED, RELAUNCHED, REMOVED, type Risk, riskOfEdit, riskOfSignals } from './risk.js';

/** One thing that a user approves or declines. */
export interface Change extends Risk {
  part: PinnedList | 'instructions' | 'launch';
  /** Of a definition. Otherwise the same as `part`. */
  name: string;
  kind: 'added' | 'changed' | 'removed';
  /** Of the new state, so that an approval can be tied to what was reviewed. */
  digest: string;
  diffs: DiffEvidence[];
}

export const NOUNS = { tools: 'tool', prompts: 'prompt', resourceTemplates: 'template' } as const;

/** @example 'tool search', 'instructions' */
export function subjectOf({ part, name }: Pick<Change, 'part' | 'name'>): string {
  return part === 'instructions' || part === 'launch' ? part : `${NOUNS[part]} ${name}`;
}

const shortDigest = (name: string, state: unknown): string => digestOf({ name, state }).slice(0, 16);

/** The definitions of `group` that `other` lacks. */
function unmatched(group: readonly Definition[], other: readonly Definition[]): Definition[] {
  const known = new Set(other.map(digestOf));
  return group.filter((definition) => !known.has(digestOf(definition))).map(normalised);
}

function definitionChange(
  part: PinnedList,
  name: string,
  [approved = [], present = []]: (Definition[] | undefined)[],
  context: ServerContext,
): Change | undefined {
  const [gone, come] = [unmatched(approved, present), unmatched(present, approved)];
  if (gone.length + come.length === 0) return undefined;
  const kind = come.length === 0 ? 'removed' : approved.length === 0 ? 'added' : 'changed';
  const base = gone[0] ?? (approved[0] ? normalised(approved[0]) : { name });
  const found = come.flatMap((definition) => differences(base, definition));
  const signals = (definition: Definition): Signal[] => definitionSignals(definition, context);
  const known = come.length > 0 ? signals(base) : [];
  const risk =
    come.map((definition) => riskOfSignals(known, signals(definition))).find(Boolean) ??
    (kind === 'changed' ? riskOfEdit(found) : kind === 'added' ? ADDED : REMOVED);
  const digest = shortDigest(name, present.map(digestOf).sort());
  return { part, name, kind, ...risk, digest, diffs: found.map(evidenceOf) };
}

function instructionsChange(before = '', after = '', context: ServerContext): Change | undefined {
  if (before === after) return undefined;
  const part = 'instructions';
  const found = differences(before || undefined, after || undefined, [part]);
  const kind = after === '' ? 'removed' : before === '' ? 'added' : 'changed';
  const risk =
    riskOfSignals(textSignals(before, context), textSignals(after, context)) ??
    (kind === 'removed' ? REMOVED : riskOfEdit(found));
  return { part, name: part, kind, ...risk, digest: shortDigest(part, after), diffs: found.map(evidenceOf) };
}

/** Only a config says which variables and headers a server gets, so `after` may leave them unsaid. */
export function launchChange(before: PinnedLaunch | undefined, after: PinnedLaunch): Change | undefined {
  const part = 'launch';
  const found = differences(before ?? {}, { ...before, ...after });
  if (found.length === 0) return undefined;
  return {
    part,
    name: part,
    kind: 'changed',
    ...RELAUNCHED,
    digest: shortDigest(part, after),
    diffs: found.map(evidenceOf),
  };
}

export function riskiestFirst(a: Change, b: Change): number {
  return (
    SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity) || inOrder(subjectOf(a), subjectOf(b))
  );
}

/**
 * How what a server offers differs from what was approved, riskiest first. Order counts for nothing.
 *
 * @example changesBetween(pin, listing).map(subjectOf) // ['tool search', 'instructions']
 */
export function changesBetween(approved: Offer, present: Offer): Change[] {
  const context = serverContext({ ...present, tools: [...approved.tools, ...present.tools] });
  const changes = PINNED_LISTS.flatMap((part) => {
    const sides = [approved, present].map((offer) => groupedByName(offer[part]));
    const names = new Set(sides.flatMap((side) => [...side.keys()]));
    return [...names].map((name) =>
      definitionChange(
        part,
        name,
        sides.map((side) => side.get(name)),
        context,
      ),
    );
  });
  return [...changes, instructionsChange(approved.instructions, present.instructions, context)]
    .filter((change) => change !== undefined)
    .sort(riskiestFirst);
}

/** The pin with all that `part` holds put in the place of its namesakes. */
export function overlaid(pin: Pin, part: Pin): Pin {
  return withChanges(pin, part, [
    ...PINNED_LISTS.flatMap((list) => part[list].map(({ name }) => ({ part: list, name }))),
    ...(part.instructions === undefined ? [] : [{ part: 'instructions', name: 'instructions' } as const]),
  ]);
}

/** The pin with these changes taken over from `present`, and nothing else. */
export function withChanges(pin: Pin, present: Pin, changes: readonly Pick<Change, 'part' | 'name'>[]): Pin {
  const result = { ...pin };
  for (const list of PINNED_LISTS) {
    const names = new Set(changes.filter(({ part }) => part === list).map(({ name }) => name));
    result[list] = [
      ...pin[list].filter(({ name }) => !names.has(name)),
      ...present[list].filter(({ name }) => names.has(name)),
    ];
  }
  if (changes.some(({ part }) => part === 'instructions')) result.instructions = present.instructions;
  if (changes.some(({ part }) => part === 'launch')) result.launch = { ...pin.launch, ...present.launch };
  return result;
}
