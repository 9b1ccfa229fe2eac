import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { type Position, positionsIn } from '../../../analysis/documents/positions.js';
import { BulwarkError } from '../../../base/errors.js';
import { cached } from '../cached.js';
import { CSHARP } from './csharp.js';
import { GO } from './go.js';
import { JAVASCRIPT } from './javascript.js';
import type { Dialect, Language } from './languages.js';
import type { Node } from './node.js';
import { PYTHON } from './python.js';
import { RUBY } from './ruby.js';
import { Cursor, loadLanguage } from './runtime.js';
import { type Adapter, type Source, Syntax } from './syntax.js';

export interface SourceFile {
  path: string;
  language: Language;
  /** The file's text with its comments blanked, so that offsets hold. */
  code: string;
  root: Node;
  /** Every node that stands for a piece of the text, inner ones first. */
  nodes: readonly Node[];
  /** Where the first syntax error starts. The parser recovers, so the rest is usually in the tree. */
  errorAt: number | undefined;
  locate(offset: number): Position;
  /** Searches the code, once for each text or constant pattern. */
  mentions(pattern: RegExp | string): boolean;
}

/** Everything that reads a tree recurses, so its depth is limited. */
const MAX_DEPTH = 500;
const MAX_LENGTH = 8_000_000;
/** Recovering from errors can take quadratic time. */
const MAX_PARSE_MS = 10_000;

const LEAF = /(identifier|comment|_fragment|_content|_start|_end|constant|number|integer)$/;

const ADAPTERS: Record<Language, Adapter> = {
  javascript: JAVASCRIPT,
  python: PYTHON,
  go: GO,
  ruby: RUBY,
  csharp: CSHARP,
};

interface Grammar {
  parser: TreeSitter.Parser;
  /** By type id. A leaf is a named node whose children, if any, are of no use. */
  roles: ('token' | 'leaf' | 'parent')[];
}

const grammars = new Map<string, Promise<Grammar>>();

async function loadGrammar({ grammar, language: name }: Dialect): Promise<Grammar> {
  const { parser, language } = await loadLanguage(grammar);
  return {
    parser,
    roles: Array.from(language.types, (type, id) => {
      if (!language.nodeTypeIsNamed(id)) return 'token';
      return LEAF.test(type) || ADAPTERS[name].opaque.has(type) ? 'leaf' : 'parent';
    }),
  };
}

/** Each step of the cursor is a call into WebAssembly, so a node is asked only for what is kept. */
function copyTree(
  path: string,
  tree: TreeSitter.Tree,
  roles: Grammar['roles'],
  source: Source,
  comments: Syntax[],
): Syntax {
  const { types, fields } = tree.language;
  const root = new Syntax(source, tree.rootNode.type, null, 0, source.text.length);
  const cursor = new Cursor(tree);
  const copyChildren = (parent: Syntax, depth: number): void => {
    if (depth > MAX_DEPTH)
      throw new BulwarkError(
        'source-too-deep',
        `${path} nests deeper than the limit of ${MAX_DEPTH} levels.`,
      );
    if (!cursor.gotoFirstChild()) return;
    do {
      const id = cursor.typeId;
      const type = types[id] ?? 'ERROR';
      if (roles[id] === 'token') {
        parent.token = type;
        continue;
      }
      const child = new Syntax(source, type, fields[cursor.fieldId] ?? null, cursor.start, cursor.end);
      (type === 'comment' ? comments : parent.children).push(child);
      if (roles[id] !== 'leaf') copyChildren(child, depth + 1);
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
  };
  try {
    copyChildren(root, 0);
    return root;
  } finally {
    cursor.delete();
  }
}

function firstError(node: TreeSitter.Node): TreeSitter.Node {
  const child = node.children.find((candidate) => candidate?.hasError);
  return child ? firstError(child) : node;
}

/** Spaces of the same length, with the same line breaks. */
function blank(text: string): string {
  return text.replace(/[^\r\n]+/g, (run) => ' '.repeat(run.length));
}

function withoutComments(text: string, comments: Syntax[]): string {
  let code = '';
  for (const { start, end } of comments)
    code += text.slice(code.length, start) + blank(text.slice(start, end));
  return code + text.slice(code.length);
}

function parseTree(parser: TreeSitter.Parser, path: string, { text, adapter }: Source): TreeSitter.Tree {
  const parse = (input: string): TreeSitter.Tree => {
    const deadline = Date.now() + MAX_PARSE_MS;
    const tree = parser.parse(input, null, { progressCallback: () => Date.now() > deadline });
    if (tree) return tree;
    parser.reset();
    throw new BulwarkError('source-too-slow', `${path} did not parse within ${MAX_PARSE_MS / 1000} seconds.`);
  };
  const tree = adapter.commonGap?.test(text) ? undefined : parse(text);
  if (tree && !tree.rootNode.hasError) return tree;
  let bridged = text;
  for (const [refused, accepted] of adapter.gaps ?? [])
    bridged = bridged.replace(refused, (found) => accepted + blank(found.slice(accepted.length)));
  if (tree && bridged === text) return tree;
  tree?.delete();
  return parse(bridged);
}

/** @throws BulwarkError for a file past the limit of length, nesting or of time. */
export async function parseSource(path: string, text: string, dialect: Dialect): Promise<SourceFile> {
  if (text.length > MAX_LENGTH)
    throw new BulwarkError(
      'source-too-long',
      `${path} is longer than the limit of ${MAX_LENGTH / 1e6} million characters.`,
    );
  const loading = grammars.get(dialect.grammar) ?? loadGrammar(dialect);
  grammars.set(dialect.grammar, loading);
  const { parser, roles } = await loading;
  // The grammars do not take a lone CR for the end of a line.
  const source: Source = {
    text: text.replace(/\r(?!\n)/g, '\n'),
    adapter: ADAPTERS[dialect.language],
    nodes: [],
  };
  const tree = parseTree(parser, path, source);
  try {
    const comments: Syntax[] = [];
    const root = copyTree(path, tree, roles, source, comments).lower();
    const code = withoutComments(source.text, comments);
    return {
      path,
      language: dialect.language,
      root,
      nodes: source.nodes,
      locate: positionsIn(path, source.text),
      code,
      mentions: cached((pattern) =>
        typeof pattern === 'string' ? code.includes(pattern) : pattern.test(code),
      ),
      errorAt: tree.rootNode.hasError ? firstError(tree.rootNode).startIndex : undefined,
    };
  } finally {
    tree.delete();
  }
}
