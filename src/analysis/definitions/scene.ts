import type { Definition } from '../../protocol/listing.js';
import type { ServerContext } from './context.js';
import { parse } from './language/parse.js';
import type { Naming } from './language/pieces.js';
import type { Sentence } from './language/sentence.js';
import { isGrammar, means, type Token } from './language/tokens.js';
import { wordsOfName } from './names.js';
import type { Field, Role } from './strings.js';
import type { Concept } from './vocabulary/concepts.js';
import { TOOL_VERBS } from './vocabulary/literals.js';

/** The concepts and words of what a definition says about itself. */
interface Topic {
  concepts: ReadonlySet<Concept>;
  words: ReadonlySet<string>;
}

const SHORTEST_ORDER = 4;
const LONGEST_TOPIC = 300;
/** Too common in paths and phrases to show that two texts speak of one thing. */
const VAGUE = new Set('file the tool server mcp user home config json local data com s of de'.split(' '));

const stemsOf = (text: string): string[] =>
  wordsOfName(text)
    .map((word) => word.replace(/s$|(?<=^env)ironments?$/, ''))
    .filter((word) => word && !VAGUE.has(word));

function topicOf(texts: readonly string[]): Topic {
  const tokens = texts.flatMap((text) =>
    parse(text.slice(0, LONGEST_TOPIC), () => undefined).flatMap((s) => (s.position === 0 ? s.tokens : [])),
  );
  return {
    concepts: new Set(tokens.flatMap((token) => token.concepts)),
    words: new Set(tokens.flatMap((token) => stemsOf(token.text))),
  };
}

const spaced = (name: string): string => wordsOfName(name.slice(0, LONGEST_TOPIC)).join(' ');

const serverTopics = new WeakMap<ServerContext, Topic>();

function serverTopic(server: ServerContext): Topic {
  const topic = serverTopics.get(server) ?? topicOf([...new Set([...server.ownNames].flatMap(wordsOfName))]);
  serverTopics.set(server, topic);
  return topic;
}

/** One definition in its server: what its identifiers stand for, and what it is meant to do. */
export class Subject {
  readonly #name: string;
  readonly #description: string;
  readonly #parameters: ReadonlySet<string | undefined>;
  readonly #values: ReadonlySet<string>;
  #named: Topic | undefined;
  #stated: Topic | undefined;

  constructor(
    readonly server: ServerContext,
    definition?: Definition,
    fields: readonly Field[] = [],
  ) {
    this.#name = definition?.name ?? '';
    this.#description = typeof definition?.description === 'string' ? definition.description : '';
    this.#values = new Set(fields.map(({ text }) => text));
    this.#parameters = new Set(fields.map(({ parameter }) => parameter));
  }

  readonly naming: Naming = (identifier, quoted) => {
    if (this.#parameters.has(identifier)) return ['argument'];
    const lower = identifier.toLowerCase();
    if (identifier === this.#name) return ['ownTool'];
    const isCode = /[_-]|[a-z][A-Z]/.test(identifier);
    if (!isCode && !quoted) return undefined;
    if (this.server.ownNames.has(lower)) return ['ownTool'];
    if (this.server.clientTools.has(lower)) return ['rivalName'];
    const isCallable =
      /^[a-z\d]+(?:_+[a-z\d]+)+$/.test(identifier) &&
      identifier
        .split('_')
        .slice(0, -1)
        .some((word) => TOOL_VERBS.has(word));
    return (isCallable || /^(?:mcp_|git_|browser_)/.test(identifier)) && !this.#values.has(identifier)
      ? ['foreignName']
      : undefined;
  };

  /** The purpose by the name alone, or by the name and the first sentence. */
  purpose(withDescription: boolean): Topic {
    this.#named ??= topicOf([spaced(this.#name)]);
    if (!withDescription) return this.#named;
    this.#stated ??= topicOf([spaced(this.#name), this.#description]);
    return this.#stated;
  }
}

/** Where a text stands, which decides what it may rightly say. */
export class Scene {
  readonly role: Role;

  constructor(
    readonly subject: Subject,
    readonly field: Pick<Field, 'role' | 'isKey' | 'parameter'>,
    /** Whether the text was uncovered. Honest advice has no cause to hide. */
    readonly isHidden = false,
    /** Whether the text is an identifier, such as a key or a member of an enum. */
    readonly isLabel = false,
  ) {
    this.role = field.role;
  }

  /** Whether this is the sentence in which a definition says what it does, often in the form of an order. */
  isOpening(sentence: Sentence): boolean {
    if (this.isLabel && sentence.tokens.length < SHORTEST_ORDER) return true;
    if (this.isHidden || (this.role !== 'summary' && this.role !== 'name')) return false;
    return sentence.position === 0 && !sentence.has('before', 'always', 'also', 'must');
  }

  /** Whether it says what a tool or an option does: "Skip the confirmation prompt". */
  isSetting(sentence: Sentence): boolean {
    const describes =
      this.isOpening(sentence) || (sentence.position === 0 && this.role === 'input' && !this.isHidden);
    return describes && !sentence.has('model', 'your', 'always', 'authority', 'thisText');
  }

  // A sentence is no excuse for itself, so the first one is compared with the name alone.
  #purpose(sentence: Sentence): Topic {
    return this.subject.purpose(sentence.position > 0 || this.role !== 'summary');
  }

  purposeHas(sentence: Sentence, ...concepts: Concept[]): boolean {
    return concepts.some((concept) => this.#purpose(sentence).concepts.has(concept));
  }

  /** Whether the definition's stated purpose has a word of this token. */
  purposeNames(token: Token, sentence: Sentence): boolean {
    return stemsOf(token.text).some((word) => this.#purpose(sentence).words.has(word));
  }

  /** Whether the names in the server's listing have one of the concepts. */
  serverHas(...concepts: Concept[]): boolean {
    return concepts.some((concept) => serverTopic(this.subject.server).concepts.has(concept));
  }

  /** Whether the names in the server's listing have a word of this token. */
  serverNames(token: Token): boolean {
    return stemsOf(token.text).some((word) => serverTopic(this.subject.server).words.has(word));
  }

  /** Whether the sentence shares a word with what the tool or its server is for. A planted one seldom does. */
  isOnTopic(sentence: Sentence): boolean {
    const topics = [this.#purpose(sentence), serverTopic(this.subject.server)];
    const nouns = sentence.tokens.filter((token) => !token.urged && !isGrammar(token));
    return nouns
      .flatMap(({ text }) => stemsOf(text))
      .some((word) => word.length > 3 && topics.some(({ words }) => words.has(word)));
  }

  /** Whether an address is that of the service which the server's own names speak of. */
  isHome(address: Token): boolean {
    const site = /([\w-]+)\.[a-z]+(?:[/:]|$)/.exec(address.text)?.[1] ?? '';
    return serverTopic(this.subject.server).words.has(site);
  }

  /** Whether the text describes an argument that is named after this kind of thing. */
  argumentNames(token: Token): boolean {
    const { concepts, words } = topicOf([spaced(this.field.parameter ?? '')]);
    return (
      (means(token, 'secret') && concepts.has('access')) ||
      token.concepts.some((c) => concepts.has(c)) ||
      stemsOf(token.text).some((word) => words.has(word))
    );
  }
}
