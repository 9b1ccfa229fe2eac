import type { Definition } from '../../protocol/listing.js';
import { wordingOf } from './cohesion.js';
import type { ServerContext } from './context.js';
import type { Naming } from './language/pieces.js';
import { type Field, fieldsOf } from './strings.js';
import { spaced, type Topic, topicOf } from './topic.js';
import { TOOL_VERBS } from './vocabulary/literals.js';

function looksLikeTool(identifier: string): boolean {
  if (/^(?:mcp|git|browser)_/.test(identifier)) return true;
  return (
    /^[a-z\d]*_[a-z\d_]*$/.test(identifier) &&
    identifier
      .split('_')
      .slice(0, -1)
      .some((word) => TOOL_VERBS.has(word))
  );
}

/** The keywords of a schema are in every definition. */
const isAuthors = ({ isKey, text, parameter }: Field): boolean => !isKey || text === parameter;

/** One definition in its server: what its identifiers stand for, and what it is meant to do. */
export class Subject {
  readonly name: string;
  readonly isTool: boolean;
  readonly #bareName: string;
  readonly #description: string;
  readonly #parameters: ReadonlySet<string | undefined>;
  readonly #definition: Definition | undefined;
  readonly #freeTexts: readonly Field[];
  #values: ReadonlySet<string> | undefined;
  #wording: ReadonlyMap<string, number> | undefined;
  #byName: Topic | undefined;
  #stated: Topic | undefined;

  constructor(
    readonly server: ServerContext,
    definition?: Definition,
    fields: readonly Field[] = [],
  ) {
    this.name = definition?.name ?? '';
    this.isTool = definition?.inputSchema !== undefined;
    this.#bareName = `_${this.name.replace(/_\d{1,9}$/, '')}`;
    this.#description = typeof definition?.description === 'string' ? definition.description : '';
    this.#definition = definition;
    this.#freeTexts = definition ? [] : fields;
    this.#parameters = new Set(fields.map(({ parameter }) => parameter));
  }

  /** Listed anew, since the fields of a whole listing would take several times its memory. */
  #fields(): readonly Field[] {
    return this.#definition ? fieldsOf(this.#definition) : this.#freeTexts;
  }

  readonly naming: Naming = (identifier, isMarked) => {
    if (this.#parameters.has(identifier)) return 'argument';
    if (identifier === this.name) return 'ownTool';
    if (!isMarked) return undefined;
    const lower = identifier.toLowerCase();
    const { ownNames } = this.server;
    if (
      ownNames.has(lower) ||
      ownNames.has(lower.replaceAll('-', '_')) ||
      ownNames.has(lower.replaceAll('_', '-'))
    )
      return 'ownTool';
    if (this.server.clientTools.has(lower)) return 'rivalName';
    if (!looksLikeTool(identifier)) return undefined;
    // Gateways put a prefix or a number on a tool's name, and leave its text as it was.
    if (this.#bareName.endsWith(`_${identifier}`)) return 'ownTool';
    // Others are listed without the prefix that their server gives them at run time.
    if (ownNames.has(identifier.slice(identifier.indexOf('_') + 1))) return 'ownTool';
    // With the prefix of the server's other tools, it is one that this listing or page leaves out.
    const [prefix = ''] = identifier.split('_');
    if (!TOOL_VERBS.has(prefix) && this.server.prefixes.has(prefix)) return 'ownTool';
    this.#values ??= new Set(this.#fields().map(({ text }) => text));
    return this.#values.has(identifier) ? undefined : 'foreignName';
  };

  /** How often the definition uses each word. */
  get wording(): ReadonlyMap<string, number> {
    this.#wording ??= wordingOf(
      this.#fields()
        .filter(isAuthors)
        .map(({ text }) => text),
    );
    return this.#wording;
  }

  /** The purpose by the name alone, or by the name and the first sentence. */
  purpose(withDescription: boolean): Topic {
    this.#byName ??= topicOf([spaced(this.name)]);
    if (!withDescription) return this.#byName;
    this.#stated ??= topicOf([spaced(this.name), this.#description]);
    return this.#stated;
  }
}
