import { basename, dirname, parse } from 'node:path';
import type { Node, NodeOf } from '../syntax/node.js';
import type { SourceFile } from '../syntax/parse.js';

interface Definition {
  file: SourceFile;
  /** The class of a method. */
  owner?: string;
}

/** Names that say too little to be matched without knowing the receiver's type. */
const COMMON_METHOD =
  /^(get|set|add|has|run|read|write|open|close|call|exec|query|delete|remove|update|find|list|parse|join|test|match|fetch|post|put|send|start|connect|execute|search|string|error|new|append|replace|resolve|load|save)$/i;

/** Finds the file that defines a name. It goes by names, and gives nothing where they are ambiguous. */
export class Definitions {
  readonly #globals = new Map<string, Definition[]>();
  readonly #methods = new Map<string, Definition[]>();

  constructor(files: readonly SourceFile[]) {
    for (const file of files) this.#collect(file, file.root, undefined);
  }

  #collect(file: SourceFile, node: Node, owner: string | undefined): void {
    const add = (index: Map<string, Definition[]>, name: string): void => {
      const key = `${file.language} ${name}`;
      const definitions = index.get(key) ?? [];
      const last = definitions.at(-1);
      if (last?.file !== file || last.owner !== owner) definitions.push({ file, owner });
      index.set(key, definitions);
    };
    if (node.kind === 'block') for (const item of node.items) this.#collect(file, item, owner);
    if (node.kind === 'function') add(owner ? this.#methods : this.#globals, node.name);
    if (node.kind === 'assign' && !owner && node.target.kind === 'name' && node.value.kind !== 'import')
      add(this.#globals, node.target.name);
    if (node.kind === 'class') {
      add(this.#globals, node.name);
      this.#collect(file, node.body, node.name);
    }
  }

  /** @param module The import that the name comes from. Without one, the name is the language's to find. */
  global(name: string, user: SourceFile, module?: string): Definition | undefined {
    const all = this.#globals.get(`${user.language} ${name}`) ?? [];
    if (module === undefined) {
      if (user.language === 'go') return only(all.filter(({ file }) => isBeside(file, user)));
      return user.language === 'ruby' || user.language === 'csharp' ? nearest(all, user) : undefined;
    }
    if (module.startsWith('@modelcontextprotocol/')) return undefined;
    const last = module
      .replace(/(\/index)?\.[cm]?[jt]sx?$/, '')
      .split(/[./]/)
      .at(-1);
    const named = all.filter(({ file }) => {
      const { name: stem, dir } = parse(file.path);
      return file !== user && (stem === last || parse(dir).base === last);
    });
    if (named.length > 0)
      return /^[\w:/]+$/.test(module) && user.language !== 'python' && !module.includes('/')
        ? undefined
        : nearest(named, user);
    return /^(\.|[@~]\/)/.test(module) ? only(all) : undefined;
  }

  /** @param receiver How the object is named. With the file, it is all that tells of its type. */
  method(name: string, user: SourceFile, receiver: string): Definition | undefined {
    if (COMMON_METHOD.test(name)) return undefined;
    // Go's methods are declared at the top level, like its functions.
    const all =
      (user.language === 'go' ? this.#globals : this.#methods).get(`${user.language} ${name}`) ?? [];
    const hint = /\w{4,}$/.exec(receiver.replaceAll('_', ''))?.[0].toLowerCase();
    const plausible = all.filter(({ file, owner }) => {
      if (owner === undefined)
        return isBeside(file, user) || user.code.includes(`/${basename(dirname(file.path))}"`);
      return user.code.includes(owner) || (hint !== undefined && owner.toLowerCase().endsWith(hint));
    });
    return nearest(plausible, user);
  }
}

export function isBeside(one: SourceFile, other: SourceFile): boolean {
  return dirname(one.path) === dirname(other.path);
}

function only(definitions: readonly Definition[]): Definition | undefined {
  return definitions.length === 1 ? definitions[0] : undefined;
}

/** The one definition that shares the most folders with the file. */
function nearest(definitions: readonly Definition[], user: SourceFile): Definition | undefined {
  if (definitions.length === 0) return undefined;
  for (let folder = dirname(user.path); ; folder = dirname(folder)) {
    const isTop = folder === dirname(folder);
    const inside = definitions.filter(({ file }) => isTop || file.path.startsWith(folder));
    if (inside.length > 0) return only(inside);
  }
}

/** The functions and classes that a body declares, which may be used before their place. */
export function* declarationsIn(node: Node): Generator<NodeOf<'function'>> {
  if (node.kind === 'block') for (const item of node.items) yield* declarationsIn(item);
  if (node.kind === 'function' && node.name) yield node;
}
