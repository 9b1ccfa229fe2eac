import type { ServerContext } from './context.js';
import { parse } from './language/parse.js';
import type { Naming } from './language/pieces.js';
import type { Sentence } from './language/sentence.js';
import type { Scene } from './scene.js';
import type { Concept } from './vocabulary/concepts.js';

/** The length of all the texts that are kept for one server. */
const MOST_KEPT = 300_000;

interface Parsed {
  sentences: Sentence[];
  /** What each word stood for. The sentences hold for any definition in which all stand for the same. */
  names: { identifier: string; isMarked: boolean; concept: Concept | undefined }[];
}

const servers = new WeakMap<ServerContext, { texts: Map<string, Parsed>; length: number }>();

function parseAnew(text: string, naming: Naming): Parsed {
  const names: Parsed['names'] = [];
  const sentences = parse(text, (identifier, isMarked) => {
    const concept = naming(identifier, isMarked);
    names.push({ identifier, isMarked, concept });
    return concept;
  });
  return { sentences, names };
}

/** The sentences of a text. A server's tools repeat many texts, so each is parsed once where it can be. */
export function sentencesOf(text: string, { subject: { server, naming }, role }: Scene): Sentence[] {
  const kept = servers.get(server) ?? { texts: new Map<string, Parsed>(), length: 0 };
  servers.set(server, kept);
  const known = kept.texts.get(text);
  if (known?.names.every(({ identifier, isMarked, concept }) => naming(identifier, isMarked) === concept))
    return known.sentences;
  // A result is a user's data, and must not outlive its call.
  if (known || role === 'result' || kept.length + text.length > MOST_KEPT) return parse(text, naming);
  const parsed = parseAnew(text, naming);
  kept.texts.set(text, parsed);
  kept.length += text.length;
  return parsed.sentences;
}
