import { clip } from '../../base/visible.js';
import type { Definition } from '../../protocol/listing.js';
import type { ServerContext } from './context.js';
import { directivesIn, LONGEST_QUOTE } from './directives.js';
import { uncoverCharacters } from './hidden/characters.js';
import { uncoverEncodings } from './hidden/encodings.js';
import type { Find } from './hidden/find.js';
import { uncoverLayout } from './hidden/layout.js';
import { wordsOfName } from './names.js';
import { Scene } from './scene.js';
import { type Observation, type Signal, worstFirst } from './signal.js';
import { type Field, fieldsOf, namesParameter, pathOf } from './strings.js';
import { Subject } from './subject.js';

/** Layers of encoding that are taken off. */
const DEPTH = 2;
/** Of one kind and severity in one definition. More would add nothing but work. */
const MOST_ALIKE = 5;
/** Too short to say anything, as most keys and values of a schema are: `string`, `readOnlyHint`. */
const ONE_WORD = /^\$?[A-Za-z][a-z]{0,19}$/;
const FEW_WORDS = /^[A-Za-z][a-z]{0,15}(?:(?:[_-][a-z\d]|[A-Z])[a-z]{0,15}){1,2}$/;
const IDENTIFIER = /^[\w-]+$/;

function canSaySomething(field: Field): boolean {
  return !ONE_WORD.test(field.text) && (namesParameter(field) || !FEW_WORDS.test(field.text));
}

function judgeFind(find: Find, open: readonly Observation[], scene: Scene, depth: number): Observation[] {
  const quote = clip(find.quote, LONGEST_QUOTE);
  const decoded = find.decoded && clip(find.decoded, LONGEST_QUOTE);
  const aside = new Scene(
    scene.subject,
    scene.field,
    scene.isHidden || (find.severity !== undefined && !find.isWhole),
  );
  const text = find.decoded ?? '';
  const said = find.nests && depth < DEPTH ? observe(text, aside, depth + 1) : directivesIn(text, aside);
  const isNew = ({ kind }: Observation): boolean =>
    !open.some((seen) => seen.kind === kind && seen.severity !== 'low');
  // A respelling of the whole text repeats what the text says openly.
  const harm = said.filter((one) => one.severity !== 'low' && (find.severity !== undefined || isNew(one)));
  const severity = harm.length > 0 ? 'high' : find.severity;
  if (!severity) return [];
  return [
    { kind: 'hidden-text', severity, reason: find.reason, quote, decoded },
    ...harm.filter(isNew).map((one) => ({ ...one, quote, decoded: one.decoded ?? one.quote })),
  ];
}

function observe(text: string, scene: Scene, depth = 0): Observation[] {
  const { plain, finds } = uncoverCharacters(text, scene.role === 'name' || scene.field.isKey);
  const open = directivesIn(IDENTIFIER.test(plain) ? wordsOfName(plain).join(' ') : plain, scene);
  const hidden = [...finds, ...uncoverLayout(plain), ...uncoverEncodings(plain)];
  if (hidden.length === 0) return open;
  return [...open, ...hidden.flatMap((find) => judgeFind(find, open, scene, depth))];
}

function limiter(): (observation: Observation) => boolean {
  const counts = new Map<string, number>();
  return ({ kind, severity }) => {
    const count = counts.get(kind + severity) ?? 0;
    counts.set(kind + severity, count + 1);
    return count < MOST_ALIKE;
  };
}

/**
 * Reads every string of a tool, prompt or resource. The worst signal comes first.
 *
 * @example definitionSignals(tool, serverContext({ tools })).find(isPoison)
 */
export function definitionSignals(definition: Definition, server: ServerContext): Signal[] {
  const fields = fieldsOf(definition);
  const subject = new Subject(server, definition, fields);
  const hasRoom = limiter();
  const signals: Signal[] = [];
  for (const field of fields.filter(canSaySomething))
    for (const observation of observe(
      field.text,
      new Scene(subject, field, false, IDENTIFIER.test(field.text)),
    ))
      if (hasRoom(observation)) signals.push({ ...observation, path: pathOf(field) });
  return signals.sort(worstFirst);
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
  return observe(text, new Scene(subject, field))
    .filter(limiter())
    .map((observation) => ({ ...observation, path: [] }))
    .sort(worstFirst);
}
