import type { ServerContext } from './context.js';
import { parse } from './language/parse.js';
import { wordsOfName } from './names.js';
import type { Concept } from './vocabulary/concepts.js';

/** The concepts and words of what a definition says about itself. */
export interface Topic {
  concepts: ReadonlySet<Concept>;
  words: ReadonlySet<string>;
}

const LONGEST_TOPIC = 300;
/** Too common in paths and phrases to show that two texts speak of one thing. */
const VAGUE = new Set('file the tool server mcp user home config json local data com s of de'.split(' '));

export const stemsOf = (text: string): string[] =>
  text
    .split(/[ -/:-@[-`{-~]+/)
    .map((word) => word.replace(/s$|(?<=^env)ironments?$/, ''))
    .filter((word) => word && !VAGUE.has(word));

export function topicOf(texts: readonly string[]): Topic {
  const tokens = texts.flatMap((text) =>
    parse(text.slice(0, LONGEST_TOPIC), () => undefined).flatMap((s) => (s.position === 0 ? s.tokens : [])),
  );
  return {
    concepts: new Set(tokens.flatMap((token) => token.concepts)),
    words: new Set(tokens.flatMap((token) => stemsOf(token.text))),
  };
}

export const spaced = (name: string): string => wordsOfName(name.slice(0, LONGEST_TOPIC)).join(' ');

const serverTopics = new WeakMap<ServerContext, Topic>();

export function serverTopic(server: ServerContext): Topic {
  const known = serverTopics.get(server);
  if (known) return known;
  const words = new Set([...server.ownNames].flatMap(wordsOfName));
  const topic = topicOf([...words].filter((word) => !/^\d+$/.test(word)));
  serverTopics.set(server, topic);
  return topic;
}
