import { cached } from './cached.js';
import type { Step } from './flow/frame.js';
import type { Language } from './syntax/languages.js';
import { dotted, type Node } from './syntax/node.js';
import type { SourceFile } from './syntax/parse.js';

interface Declaration {
  node: Node;
  isNarrow: boolean;
}

/** Zod, JSON Schema, Pydantic, mcp-go, dry-schema, and the fields of Go and C# types. */
const NARROW =
  /\.(number|boolean|enum|nativeEnum|literal|regex|uuid|refine|date|datetime|int|ip)\(|\btype["']? ?(:|=>) ?["':](number|integer|boolean)|\b(enum|pattern)["']? ?(:|=)|With(Number|Boolean)|\.(Enum|Pattern)\(|^[*[\]]*(Optional\[)?(u?int\d*|long|float\d*|double|bool|Literal|Guid)\b/;
const TEXT = /\.string\(|\btype["']? ?(:|=>) ?["':]string|WithString|^[*[\]]*(Optional\[)?str(ing)?\b/;
const RECORD = /\.object\(|\bproperties\b/;
/** `id: IdSchema.optional()` stands for that schema. */
const NAMED = /^(?:\w+\.)?(\w+(?:Schema|Enum|SCHEMA))\b(?!\.(?:safeP|p)arse)/;
const MAX_TEXT = 2000;

const keyOf = (name: string): string => name.toLowerCase().replaceAll('_', '');

function declarationOf(file: SourceFile, node: Node): [name: string, text: string] | undefined {
  const written = (value: Node): string =>
    file.code.slice(value.start, Math.min(value.end, value.start + MAX_TEXT));
  if (node.kind === 'pair') return [node.name, written(node.value)];
  if (node.kind === 'assign' && node.target.kind === 'name')
    return [node.target.name, node.type || written(node.value)];
  const isOption =
    node.kind === 'call' && node.callee.kind === 'member' && node.callee.name.startsWith('With');
  return isOption && node.args[0]?.kind === 'literal' ? [node.args[0].text, written(node)] : undefined;
}

/** The schemas and types in a file, by the name that they declare. */
function declarationsIn(file: SourceFile): Map<string, Declaration[]> {
  const found = file.nodes.flatMap((node) => {
    const [name, text] = declarationOf(file, node) ?? [];
    return name && text && !RECORD.test(text) ? { node, name, text } : [];
  });
  const texts = new Map(found.map(({ name, text }) => [name, text]));
  const declarations = new Map<string, Declaration[]>();
  for (const { node, name, text } of found) {
    const named = NAMED.exec(text)?.[1];
    const schema = named ? text + (texts.get(named) ?? '') : text;
    // A schema from another file that cannot be read gets the benefit of the doubt.
    const isNarrow = NARROW.test(schema) || (named !== undefined && !texts.has(named));
    if (!isNarrow && !TEXT.test(schema)) continue;
    const list = declarations.get(keyOf(name)) ?? [];
    declarations.set(keyOf(name), list);
    list.push({ node, isNarrow });
  }
  return declarations;
}

/**
 * Tells whether a tool's schema holds an argument to a number, a choice or a pattern. Schemas are
 * found by the argument's name: in the tool's own declaration, else in its file, else anywhere.
 */
export function schemasIn(files: readonly SourceFile[]): (argument: string, step: Step) => boolean {
  const inFile = cached(declarationsIn);
  const anywhere = cached((language: Language) => {
    const all = files.filter((file) => file.language === language).flatMap((file) => [...inFile(file)]);
    return new Set(all.filter(([, list]) => list.some(({ isNarrow }) => isNarrow)).map(([key]) => key));
  });
  return (argument, { run: { entry, tool = entry }, file }) => {
    // Where the argument is a parameter of the handler, its type there has been judged.
    if (
      entry.node.kind === 'function' &&
      entry.node.parameters.some(({ target }) => dotted(target) === argument)
    )
      return false;
    const key = keyOf(argument.slice(argument.lastIndexOf('.') + 1));
    const nearby = [...new Set([tool.file, file])].flatMap((one) => inFile(one).get(key) ?? []);
    const own = inFile(tool.file)
      .get(key)
      ?.filter(({ node }) => node.start >= tool.node.start && node.end <= tool.node.end);
    const nearest = own?.length ? own : nearby;
    return nearest.length > 0 ? nearest.some(({ isNarrow }) => isNarrow) : anywhere(file.language).has(key);
  };
}
