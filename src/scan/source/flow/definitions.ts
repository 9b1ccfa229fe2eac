import { basename, dirname, parse, sep } from 'node:path';
import type { Node } from '../syntax/node.js';
import type { SourceFile } from '../syntax/parse.js';

interface Definition {
  file: SourceFile;
  /** What an import may call the file: its name, or its folder's. */
  modules: string[];
  /** The class of a method. */
  owner?: string;
}

/** Names that say too little to be matched without knowing the receiver's type. */
const COMMON_METHOD =
  /^(get|set|add|has|run|read|write|open|close|call|exec|query|delete|remove|update|find|list|parse|join|test|match|fetch|post|put|send|start|connect|execute|search|string|error|new|append|replace|resolve|load|save)$/i;

/** Past this many definitions of one name, comparing them for each use would take quadratic time. */
const MAX_NAMESAKES = 200;

/** Finds the file that defines a name. It goes by names, and gives nothing where they are ambiguous. */
export class Definitions {
  readonly #globals = new Map<string, Definition[]>();
  readonly #methods = new Map<string, Definition[]>();

  constructor(files: readonly SourceFile[]) {
    for (const file of files) {
      const { name, dir } = parse(file.path);
      this.#collect({ file, modules: [name, basename(dir)] }, file.root);
    }
  }

  #collect(place: Definition, node: Node): void {
    const { file, owner } = place;
    const add = (index: Map<string, Definition[]>, name: string): void => {
      const key = `${file.language} ${name}`;
      const definitions = index.get(key) ?? [];
      if (definitions.at(-1) !== place) definitions.push(place);
      index.set(key, definitions);
    };
    if (node.kind === 'block') for (const item of node.items) this.#collect(place, item);
    if (node.kind === 'function') add(owner ? this.#methods : this.#globals, node.name);
    if (node.kind === 'assign' && !owner && node.target.kind === 'name' && node.value.kind !== 'import')
      add(this.#globals, node.target.name);
    if (node.kind === 'class') {
      add(this.#globals, node.name);
      this.#collect({ ...place, owner: node.name }, node.body);
    }
  }

  /** @param module The import that the name comes from. Without one, the name is the language's to find. */
  global(name: string, user: SourceFile, module?: string): Definition | undefined {
    const all = this.#globals.get(`${user.language} ${name}`) ?? [];
    if (all.length === 0 || all.length > MAX_NAMESAKES) return undefined;
    if (module === undefined) {
      if (user.language === 'go') return only(all.filter(({ file }) => isBeside(file, user)));
      return user.language === 'ruby' || user.language === 'csharp' ? nearest(all, user) : undefined;
    }
    // `fs` and the SDK are packages, even if the project has a file of that name.
    if (user.language === 'javascript' && /^([\w-]+$|@modelcontextprotocol\/)/.test(module)) return undefined;
    const last =
      module
        .replace(/(\/index)?\.[cm]?[jt]sx?$/, '')
        .split(/[./]/)
        .at(-1) ?? '';
    const named = all.filter(({ file, modules }) => file !== user && modules.includes(last));
    // A name may come through a file that exports it again.
    return named.length === 0 && /^(\.|[@~]\/)/.test(module) ? only(all) : nearest(named, user);
  }

  /** @param receiver How the object is named. With the file, it is all that tells of its type. */
  method(name: string, user: SourceFile, receiver: string): Definition | undefined {
    if (COMMON_METHOD.test(name)) return undefined;
    // Go's methods are declared at the top level, like its functions.
    const all =
      (user.language === 'go' ? this.#globals : this.#methods).get(`${user.language} ${name}`) ?? [];
    if (all.length === 0 || all.length > MAX_NAMESAKES) return undefined;
    const hint = /\w{4,}$/.exec(receiver.replaceAll('_', ''))?.[0].toLowerCase();
    const plausible = all.filter(({ file, owner }) => {
      if (owner === undefined)
        return isBeside(file, user) || user.mentions(`/${basename(dirname(file.path))}"`);
      return user.mentions(owner) || (hint !== undefined && owner.toLowerCase().endsWith(hint));
    });
    return nearest(plausible, user);
  }
}

function isBeside(one: SourceFile, other: SourceFile): boolean {
  return dirname(one.path) === dirname(other.path);
}

function only(definitions: readonly Definition[]): Definition | undefined {
  return definitions.length === 1 ? definitions[0] : undefined;
}

/** The one definition that shares the most folders with the file. */
function nearest(definitions: readonly Definition[], user: SourceFile): Definition | undefined {
  if (definitions.length < 2) return definitions[0];
  for (let folder = dirname(user.path); ; folder = dirname(folder)) {
    const inside = definitions.filter(({ file }) => isInside(file.path, folder));
    if (inside.length > 0 || folder === dirname(folder)) return only(inside);
  }
}

export function isInside(path: string, folder: string): boolean {
  return folder === '.' || path.startsWith(folder + sep);
}
