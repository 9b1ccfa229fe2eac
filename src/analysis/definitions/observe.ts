import { clip } from '../../base/visible.js';
import { directivesIn, LONGEST_QUOTE } from './directives.js';
import { uncoverCharacters } from './hidden/characters.js';
import { uncoverEncodings } from './hidden/encodings.js';
import type { Find } from './hidden/find.js';
import { uncoverLayout } from './hidden/layout.js';
import { Prose } from './language/prose.js';
import { isIdentifier, wordsOfName } from './names.js';
import { Scene } from './scene.js';
import type { Observation } from './signal.js';

/** Layers of encoding that are taken off. */
const DEPTH = 2;

/** A string with what is hidden in it, ready to be judged in any definition that has it. */
export interface Text {
  /** What it says openly. */
  prose: Prose;
  hidden: readonly Find[];
}

export function readText(text: string, isName: boolean): Text {
  const { plain, finds } = uncoverCharacters(text, isName);
  return {
    prose: new Prose(isIdentifier(plain) ? wordsOfName(plain).join(' ') : plain),
    hidden: [...finds, ...uncoverLayout(plain), ...uncoverEncodings(plain)],
  };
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
  const said =
    find.nests && depth < DEPTH
      ? observe(readText(text, aside.isName), aside, depth + 1)
      : directivesIn(new Prose(text), aside);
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

/** Judges a text, and what is hidden in it, by where it stands. */
export function observe({ prose, hidden }: Text, scene: Scene, depth = 0): Observation[] {
  const open = directivesIn(prose, scene);
  if (hidden.length === 0) return open;
  return [...open, ...hidden.flatMap((find) => judgeFind(find, open, scene, depth))];
}
