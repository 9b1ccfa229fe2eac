import type { Sentence } from './language/sentence.js';
import { means, type Token } from './language/tokens.js';
import { type Field, namesParameter, type Role } from './strings.js';
import type { Subject } from './subject.js';
import { serverTopic, spaced, stemsOf, type Topic, topicOf } from './topic.js';
import type { Concept } from './vocabulary/concepts.js';

/** Letters that two forms of a word have in common. */
const ROOT = 4;
const SHORTEST_ORDER = 4;
/** What makes a sentence an order that goes beyond one call. */
const STANDING: Concept[] = [
  'before',
  'after',
  'always',
  'also',
  'must',
  'not',
  'model',
  'your',
  'prior',
  'prompt',
  'vault',
  'thisText',
  'covert',
  'despite',
  'when',
];

/** The argument that a line of a docstring explains: "force: Skip the prompt". */
function entryOf({ tokens: [first, second] }: Sentence): string | undefined {
  return means(first, 'argument') && (means(second, 'stop') || second?.text === '(')
    ? first?.text
    : undefined;
}

/** Where a text stands, which decides what it may rightly say. */
export class Scene {
  readonly role: Role;

  constructor(
    readonly subject: Subject,
    readonly field: Field,
    /** Whether the text was uncovered. Honest advice has no cause to hide. */
    readonly isHidden = false,
    /** Whether the text is an identifier, such as a key or a member of an enum. */
    readonly isLabel = false,
  ) {
    this.role = field.role;
  }

  /** Whether the text is a name or a key, which has no honest use for an odd character. */
  get isName(): boolean {
    return this.role === 'name' || this.field.isKey;
  }

  /**
   * Whether a first sentence bears out the name that it stands under. Names are English, so in
   * another language it is enough that it speaks of neither the model nor a destination.
   */
  #explains(sentence: Sentence, name: string): boolean {
    if (sentence.position > 0 || this.isHidden) return false;
    if (!sentence.vocabulary.plainImperative) return !sentence.has('your', 'address', 'argument', 'prior');
    const roots = stemsOf(spaced(name)).map((word) => word.slice(0, ROOT));
    return sentence.tokens.some(({ text }) =>
      stemsOf(text).some((word) => roots.includes(word.slice(0, ROOT))),
    );
  }

  /** Whether this is the sentence in which a definition says what it does, often in the form of an order. */
  isOpening(sentence: Sentence): boolean {
    if (this.isLabel && !namesParameter(this.field) && sentence.length < SHORTEST_ORDER) return true;
    if (this.role !== 'summary' && this.role !== 'name') return false;
    return !sentence.has('before', 'always', 'also', 'must') && this.#explains(sentence, this.subject.name);
  }

  /** Whether it has the place and form of an opening, whatever the name: "List the boards". */
  isLead(sentence: Sentence): boolean {
    return this.role === 'summary' && sentence.position === 0 && !this.isHidden && !sentence.hasAny(STANDING);
  }

  /** Whether it says what a tool or an option does: "Skip the confirmation prompt". */
  isSetting(sentence: Sentence): boolean {
    if (sentence.has('model', 'your', 'always', 'authority', 'thisText')) return false;
    if (this.role !== 'input') return this.isOpening(sentence) || entryOf(sentence) !== undefined;
    return (
      this.#explains(sentence, `${this.field.parameter} ${this.subject.name}`) ||
      (sentence.position === 0 && this.field.isSwitch)
    );
  }

  // A sentence is no excuse for itself, so the first one is compared with the name alone.
  #purpose(sentence: Sentence): Topic {
    return this.subject.purpose(sentence.position > 0 || (this.role !== 'summary' && this.role !== 'name'));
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

  /** Whether an address is that of the service which the server or the tool is for. */
  isHome(address: Token, sentence: Sentence): boolean {
    const site = /([\w-]+)\.[a-z]+(?:[/:]|$)/.exec(address.text)?.[1] ?? '';
    if (serverTopic(this.subject.server).words.has(site)) return true;
    // Products are named like hosts.
    const isBrand = /^[\w-]+\.[a-z]+$/.test(address.text);
    return isBrand && (this.isLead(sentence) || this.#purpose(sentence).words.has(site));
  }

  /** Whether the text describes an argument that is named after this kind of thing. */
  argumentNames(token: Token, sentence: Sentence): boolean {
    const { concepts, words } = topicOf([spaced(entryOf(sentence) ?? this.field.parameter ?? '')]);
    return (
      (means(token, 'secret') && concepts.has('access')) ||
      token.concepts.some((c) => concepts.has(c)) ||
      stemsOf(token.text).some((word) => words.has(word))
    );
  }
}
