import { BulwarkError } from '../../base/errors.js';
import { plainJsonTree } from './plain-json.js';
import { type Position, positionsIn } from './positions.js';
import { Malformed, type OnQuirk, type QuirkKind, type Tree } from './tree.js';

export type { Position } from './positions.js';

/** `json` includes comments and trailing commas. */
export type Syntax = 'json' | 'yaml' | 'toml';

/** Keys and indexes, from the top of a document down. A Zod issue's `path` is one. */
export type DocumentPath = readonly PropertyKey[];

export type Span = Pick<Tree, 'offset' | 'end' | 'keyOffset'>;

export interface ParsedDocument {
  /** Plain data, nested at most 256 levels. `undefined` where the text has only blanks and comments. */
  value: unknown;
  /** Where the value at `path`, or its key, stands. Of a path that leads nowhere, the part that exists. */
  locate(path: DocumentPath, part?: 'value' | 'key'): Position;
  /** Where the value at `path` stands in the text, for an edit in place. Of a YAML alias, where its anchor's does. */
  span(path: DocumentPath): Span | undefined;
  /** The first of each kind. */
  quirks: ReadonlyMap<QuirkKind, Position>;
}

export interface ParseOptions {
  /** Default: by the file's extension, and YAML where that says nothing. */
  syntax?: Syntax;
  /** Let the last of two equal keys win, as `JSON.parse` does. By default they are an error. */
  allowRepeatedKeys?: boolean;
}

/** A document that cannot be used. The message starts with the file, line and column. */
export class DocumentError extends BulwarkError {
  readonly position: Position;

  constructor(position: Position, reason: string, nextStep?: string) {
    const { file, line, column } = position;
    super('document-invalid', `${file}, line ${line}, column ${column}: ${reason}.`, { nextStep });
    this.position = position;
  }
}

const READERS: Record<Syntax, () => Promise<{ readTree(text: string, onQuirk: OnQuirk): Tree }>> = {
  json: () => import('./json.js'),
  yaml: () => import('./yaml.js'),
  toml: () => import('./toml.js'),
};

/** The syntax that a file's extension names, if it names one. */
export function syntaxOf(file: string): Syntax | undefined {
  if (/\.json[c5]?$/i.test(file)) return 'json';
  if (/\.ya?ml$/i.test(file)) return 'yaml';
  return /\.toml$/i.test(file) ? 'toml' : undefined;
}

/** Text that was pasted from a web page brings causes with it that a parser's message does not name. */
function reasonOf({ message, offset }: Malformed, text: string): string {
  const line = /.*/y;
  line.lastIndex = text.lastIndexOf('\n', offset - 1) + 1;
  const [written = ''] = line.exec(text) ?? [];
  if (written.startsWith('```')) return 'a Markdown code fence is no part of the file';
  const [unseen] = /[^\P{Z} ]|\p{Cf}/u.exec(written) ?? [];
  const code = unseen?.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  return code ? `${message} (the line holds the invisible character U+${code})` : message;
}

/**
 * Parses the text of a file, loading only the parser that it needs.
 *
 * @throws DocumentError
 * @example
 * const { value, locate } = await parseDocument(path, await readTextFile(path));
 * throw new DocumentError(locate(['limits', 'calls'], 'key'), 'unknown key');
 */
export async function parseDocument(
  file: string,
  source: string,
  { syntax = syntaxOf(file) ?? 'yaml', allowRepeatedKeys = false }: ParseOptions = {},
): Promise<ParsedDocument> {
  // A lone CR ends a line in YAML 1.2 and in editors, but not in these parsers. Offsets stay as they are.
  const text = source.replace(/\r(?!\n)/g, '\n');
  const positionAt = positionsIn(file, text);
  const quirks = new Map<QuirkKind, Position>();
  const onQuirk: OnQuirk = (kind, offset) => {
    if (kind === 'repeated-key' && !allowRepeatedKeys) throw new Malformed('this key is repeated', offset);
    if (!quirks.has(kind)) quirks.set(kind, positionAt(offset));
  };
  let root: Tree;
  try {
    const plain = syntax === 'json' ? plainJsonTree(text) : undefined;
    root = plain ?? (await READERS[syntax]()).readTree(text, onQuirk);
  } catch (error) {
    throw error instanceof Malformed
      ? new DocumentError(positionAt(error.offset), reasonOf(error, text))
      : error;
  }
  return {
    value: root.value,
    quirks,
    span: (path) => path.reduce<Tree | undefined>((tree, key) => tree?.children?.get(String(key)), root),
    locate(path, part = 'value') {
      let tree = root;
      for (const key of path) {
        const child = tree.children?.get(String(key));
        if (!child) return positionAt(tree.keyOffset ?? tree.offset);
        tree = child;
      }
      return positionAt(part === 'key' ? (tree.keyOffset ?? tree.offset) : tree.offset);
    },
  };
}
