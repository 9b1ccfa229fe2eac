import { type AST, ParseError, parseTOML } from 'toml-eslint-parser';
import { attach, checkDepth, Malformed, type Tree } from './tree.js';

function parse(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: '1.1' });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const reason = error.message.replace(/^./, (first) => first.toLowerCase());
    throw new Malformed(reason, error.index);
  }
}

/** The container at `path` below `tree`, made where it is missing. */
function descend(tree: Tree, path: readonly (string | number)[], offset: number): Tree {
  return path.reduce((parent: Tree, key, index) => {
    const found = parent.children?.get(String(key));
    if (found) return found;
    const child = { value: typeof path[index + 1] === 'number' ? [] : {}, offset };
    attach(parent, key, child);
    return child;
  }, tree);
}

function assign(table: Tree, { key, value, range: [offset] }: AST.TOMLKeyValue, depth: number): void {
  const path = key.keys.map((part) => (part.type === 'TOMLBare' ? part.name : part.value));
  const child = { ...convert(value, depth + path.length), keyOffset: offset };
  attach(descend(table, path.slice(0, -1), offset), path.at(-1) ?? '', child);
}

function convert(node: AST.TOMLContentNode, depth: number): Tree {
  const [offset, end] = node.range;
  checkDepth(depth, offset);
  if (node.type === 'TOMLValue')
    return { value: 'datetime' in node ? node.datetime : node.value, offset, end };
  const tree = { value: node.type === 'TOMLArray' ? [] : {}, offset, end };
  if (node.type === 'TOMLInlineTable') for (const pair of node.body) assign(tree, pair, depth);
  else for (const [index, item] of node.elements.entries()) attach(tree, index, convert(item, depth + 1));
  return tree;
}

/** Reads TOML 1.1. Dates and times stay text. */
export function readTree(text: string): Tree {
  const { body } = parse(text).body[0];
  const root = { value: body.length > 0 ? {} : undefined, offset: 0 };
  for (const node of body) {
    if (node.type === 'TOMLKeyValue') {
      assign(root, node, 1);
      continue;
    }
    const depth = node.resolvedKey.length;
    checkDepth(depth, node.range[0]);
    const table = descend(root, node.resolvedKey, node.range[0]);
    for (const pair of node.body) assign(table, pair, depth);
  }
  return root;
}
