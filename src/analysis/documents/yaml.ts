import { isAlias, isMap, isScalar, isSeq, type ParsedNode, parseDocument, type YAMLError } from 'yaml';
import { attach, checkDepth, Malformed, type OnQuirk, type Tree } from './tree.js';

/** A few nested aliases can stand for billions of values. */
const MAX_ALIASED_VALUES = 100_000;

/** The parser's own messages for these quote the text, or speak of its API. */
const REASONS: Partial<Record<YAMLError['code'], string>> = {
  BAD_DQ_ESCAPE: 'a backslash in double quotes must be doubled; or use single quotes',
  MULTIPLE_DOCS: 'a second YAML document starts here, and only one is allowed',
  RESOURCE_EXHAUSTION: 'values are nested too deeply',
  UNEXPECTED_TOKEN: 'this is not valid YAML: check the indentation and the quotes',
};

/** Reads one YAML 1.2 document, with aliases and merge keys. */
export function readTree(text: string, onQuirk: OnQuirk): Tree {
  // The parser's own test for repeated keys takes quadratic time.
  const { contents, errors } = parseDocument(text, { uniqueKeys: false, prettyErrors: false });
  const [error] = errors;
  if (error) {
    const reason = REASONS[error.code] ?? error.message.replace(/^./, (first) => first.toLowerCase());
    throw new Malformed(reason, error.pos[0]);
  }
  const anchors = new Map<string, ParsedNode>();
  // An anchor can be defined again, so each alias keeps the node that it meant where it stands.
  const targets = new Map<ParsedNode, ParsedNode | undefined>();
  let aliased = 0;

  /** @param alias The offset of the outermost alias that is being expanded. */
  function convert(node: ParsedNode, depth: number, alias?: number): Tree {
    const [offset, end] = node.range;
    checkDepth(depth, offset);
    if (alias !== undefined && ++aliased > MAX_ALIASED_VALUES)
      throw new Malformed(`aliases stand for more than ${MAX_ALIASED_VALUES} values`, alias);
    if (isAlias(node)) {
      if (alias === undefined) targets.set(node, anchors.get(node.source));
      const target = targets.get(node);
      if (!target)
        throw new Malformed('this alias has no anchor; text that starts with * needs quotes', offset);
      return convert(target, depth + 1, alias ?? offset);
    }
    if (node.anchor && alias === undefined) anchors.set(node.anchor, node);
    if (isScalar(node)) return { value: node.value, offset, end };

    const tree: Tree = { value: isMap(node) ? {} : [], offset, end };
    const childOf = (child: ParsedNode | null): Tree =>
      child ? convert(child, depth + 1, alias) : { value: null, offset };
    if (isSeq(node)) {
      for (const [index, item] of node.items.entries()) attach(tree, index, childOf(item));
      return tree;
    }
    const merged: Tree[] = [];
    for (const pair of node.items) {
      const key = childOf(pair.key);
      const name = key.children ? text.slice(pair.key.range[0], pair.key.range[1]) : String(key.value);
      const child = childOf(pair.value);
      if (name === '<<' && child.children) {
        merged.push(...(Array.isArray(child.value) ? child.children.values() : [child]));
        continue;
      }
      if (tree.children?.has(name)) onQuirk('repeated-key', key.offset);
      attach(tree, name, { ...child, keyOffset: key.offset });
    }
    for (const [name, child] of merged.flatMap((source) => [...(source.children ?? [])])) {
      if (!tree.children?.has(name)) attach(tree, name, child);
    }
    return tree;
  }

  return contents ? convert(contents, 1) : { value: undefined, offset: 0 };
}
