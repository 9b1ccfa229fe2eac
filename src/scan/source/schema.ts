import { codeOf, type Step } from './flow/frame.js';
import type { Node } from './syntax/node.js';
import type { SourceFile } from './syntax/parse.js';

interface Declaration {
  file: SourceFile;
  node: Node;
  /** The schema or the type, as written. */
  text: string;
}

/** Zod, JSON Schema, Pydantic, mcp-go, dry-schema, and the fields of Go and C# types. */
const NARROW =
  /\.(number|boolean|enum|nativeEnum|literal|regex|uuid|refine|date|datetime|int|ip)\(|\btype["']? ?(:|=>) ?["':](number|integer|boolean)|\b(enum|pattern)["']? ?(:|=)|With(Number|Boolean)|\.(Enum|Pattern)\(|^[*[\]]*(Optional\[)?(u?int\d*|long|float\d*|double|bool|Literal|Guid)\b/;
const TEXT = /\.string\(|\btype["']? ?(:|=>) ?["':]string|WithString|^[*[\]]*(Optional\[)?str(ing)?\b/;
const RECORD = /\.object\(|\bproperties\b/;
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

/**
 * Tells whether a tool's schema holds an argument to a number, a choice or a pattern. Schemas are
 * found by the argument's name: in the tool's own declaration, else in its file, else anywhere.
 */
export function schemasIn(files: readonly SourceFile[]): (argument: string, step: Step) => boolean {
  const declarations = new Map<string, Declaration[]>();
  const fill = (): void => {
    for (const file of files) {
      for (const node of file.nodes) {
        const [name, text] = declarationOf(file, node) ?? [];
        if (!name || !text || RECORD.test(text)) continue;
        const list = declarations.get(keyOf(name)) ?? [];
        declarations.set(keyOf(name), list);
        list.push({ file, node, text });
      }
    }
  };
  /** `id: IdSchema.optional()` stands for that schema. */
  const expand = ({ text }: Declaration): string => {
    const [, name = ''] = /^(?:\w+\.)?(\w*(?:Schema|Enum|Type))\b/i.exec(text) ?? [];
    return text + (declarations.get(keyOf(name))?.[0]?.text ?? '');
  };
  return (argument, { run, file }) => {
    const { tool = run.entry } = run;
    // Python and C# declare an argument in the handler's own parameters, which have been judged.
    if (
      run.entry.node.kind === 'function' &&
      run.entry.node.parameters.some(
        ({ target }) => codeOf({ file: run.entry.file, node: target }) === argument,
      )
    )
      return false;
    if (declarations.size === 0) fill();
    const all = (declarations.get(keyOf(argument.replace(/.*\./, ''))) ?? []).filter(
      (one) => one.file.language === file.language && (NARROW.test(expand(one)) || TEXT.test(expand(one))),
    );
    const scopes: ((one: Declaration) => boolean)[] = [
      (one) => one.file === tool.file && one.node.start >= tool.node.start && one.node.end <= tool.node.end,
      (one) => one.file === file || one.file === tool.file,
      () => true,
    ];
    const nearest = scopes.map((inScope) => all.filter(inScope)).find((found) => found.length > 0);
    return nearest?.some((one) => NARROW.test(expand(one))) ?? false;
  };
}
