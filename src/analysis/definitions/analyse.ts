import { groupBy } from '../../base/group.js';
import type { Definition } from '../../protocol/listing.js';
import type { ServerContext } from './context.js';
import { isIdentifier } from './names.js';
import { observe, readText } from './observe.js';
import { Scene } from './scene.js';
import { type Observation, type Signal, worstFirst } from './signal.js';
import { type Field, fieldsOf, namesParameter, type PlacedField, pathOf } from './strings.js';
import { Subject } from './subject.js';

/** Of one kind and severity in one definition. More would add nothing but work. */
const MOST_ALIKE = 5;
/** About so many strings are read together, which bounds the memory for a listing of any size. */
const BATCH = 20_000;
/** Too short to say anything, as most keys and values of a schema are: `string`, `readOnlyHint`. */
const ONE_WORD = /^\$?[A-Za-z][a-z]{0,19}$/;
const FEW_WORDS = /^[A-Za-z][a-z]{0,15}(?:(?:[_-][a-z\d]|[A-Z])[a-z]{0,15}){1,2}$/;

/** One string of a definition, and what is seen in it. */
interface Stand {
  field: PlacedField;
  scene: Scene;
  seen: readonly Observation[];
}

function canSaySomething(field: Field): boolean {
  return !ONE_WORD.test(field.text) && (namesParameter(field) || !FEW_WORDS.test(field.text));
}

function standsIn(definition: Definition, server: ServerContext): Stand[] {
  const fields = fieldsOf(definition);
  const subject = new Subject(server, definition, fields);
  return fields
    .filter(canSaySomething)
    .map((field) => ({ field, scene: new Scene(subject, field, false, isIdentifier(field.text)), seen: [] }));
}

/** Listings repeat much of their text. Equal strings are uncovered and parsed together, and each is judged apart. */
function observeAll(stands: readonly Stand[]): void {
  for (const [isName, alike] of groupBy(stands, ({ scene }) => scene.isName))
    for (const [written, same] of groupBy(alike, ({ field }) => field.text)) {
      const text = readText(written, isName);
      for (const stand of same) stand.seen = observe(text, stand.scene);
    }
}

function limiter(): (observation: Observation) => boolean {
  const counts = new Map<string, number>();
  return ({ kind, severity }) => {
    const count = counts.get(kind + severity) ?? 0;
    counts.set(kind + severity, count + 1);
    return count < MOST_ALIKE;
  };
}

function signalsIn(stands: readonly Stand[]): Signal[] {
  const hasRoom = limiter();
  return stands
    .filter(({ seen }) => seen.length > 0)
    .flatMap(({ field, seen }) => seen.filter(hasRoom).map((one) => ({ ...one, path: pathOf(field) })))
    .sort(worstFirst);
}

/** What `definitionSignals` gives for each of a server's definitions, in less time. */
export function signalsOfEach(definitions: readonly Definition[], server: ServerContext): Signal[][] {
  const signals: Signal[][] = [];
  while (signals.length < definitions.length) {
    const batch: Stand[][] = [];
    for (let at = signals.length, size = 0; at < definitions.length && size < BATCH; at++) {
      const stands = standsIn(definitions[at] as Definition, server);
      batch.push(stands);
      size += stands.length;
    }
    observeAll(batch.flat());
    for (const stands of batch) signals.push(signalsIn(stands));
  }
  return signals;
}

/**
 * Reads every string of a tool, prompt or resource. The worst signal comes first.
 *
 * @example definitionSignals(tool, serverContext({ tools })).find(isPoison)
 */
export function definitionSignals(definition: Definition, server: ServerContext): Signal[] {
  return signalsOfEach([definition], server).flat();
}

/** Reads a server's instructions or the text of a result. The worst signal comes first. */
export function textSignals(
  text: string,
  server: ServerContext,
  role: 'instructions' | 'result' = 'instructions',
): Signal[] {
  const field = { text, role, isKey: false, isSwitch: false, parameter: undefined };
  // A result can be about anything, so its other words vouch for nothing.
  const subject = new Subject(server, undefined, role === 'result' ? [] : [field]);
  return observe(readText(text, false), new Scene(subject, field))
    .filter(limiter())
    .map((observation) => ({ ...observation, path: [] }))
    .sort(worstFirst);
}
