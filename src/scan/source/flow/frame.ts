import type { Node, NodeOf } from '../syntax/node.js';
import type { SourceFile } from '../syntax/parse.js';
import { amend, type Closure, type Scope, type Site, type Test, type Value } from './value.js';

/** One walk through a file's top level, or through one function and what it calls. */
export interface Run {
  entry: Site;
  /** Where the tool, resource or prompt that this run serves is declared. */
  tool: Site | undefined;
  /** The checks that the arguments have passed so far. */
  tests: readonly Test[];
  /** Functions that were defined on the way. Each gets a run of its own. */
  defined: Set<Closure>;
}

/** One function, or a top level, in a run. */
export interface Frame {
  run: Run;
  file: SourceFile;
  /** The innermost function that is no inline callback, or the file's root. */
  within: Node;
  scope: Scope;
  /** The calls that were followed to get here. */
  stack: readonly Node[];
  returned: Value[];
  /** The present arm has returned or thrown. */
  ended: boolean;
}

export interface Step extends Site {
  within: Node;
  /** The function that the run's entry called to get here, or else the entry. */
  via: Node;
  run: Run;
}

/** A call to something outside the project. */
export interface Call extends Step {
  node: NodeOf<'call'>;
  /** The `ref` of the callee. */
  callee: string;
  /** The last name in it. */
  method: string;
  receiver: Value;
  args: readonly Value[];
  /** It is called on a value, not on a module, a static class or nothing. */
  isMethod: boolean;
  /** Named arguments, and the fields of a last argument that is a record. */
  options: ReadonlyMap<string, Value>;
}

/** A value is given a name: a variable, a field, a key or a named argument. */
export interface Binding extends Step {
  name: string;
  value: Value;
}

/** A use of a collection that outlives the request. */
export interface TableUse extends Step {
  /** Its name without the receiver: `sessions` for `this.sessions`. */
  table: string;
}

/** A read or a write by key. */
export interface Access extends TableUse {
  key: Value;
  stored?: Value;
}

/** What the interpreter saw. The rules are filters over it. */
export interface Trace {
  calls: Call[];
  bindings: Binding[];
  accesses: Access[];
  /** A tool goes through a whole table. */
  listings: TableUse[];
  /** What each function returns for arguments of which nothing is known. */
  returns: Map<Node, Step & { value: Value }>;
}

export function stepAt({ file, within, run, stack }: Frame, node: Node): Step {
  return { file, node: node.end > 0 ? node : within, within, via: stack[0] ?? run.entry.node, run };
}

export function scopeIn(parent: Scope | undefined, run: Run): Scope {
  return { values: new Map(), parent, run };
}

export function lookUp({ scope, run }: Frame, name: string): Value | undefined {
  for (let at: Scope | undefined = scope; at; at = at.parent) {
    const value = at.values.get(name);
    if (value) return at.run === run ? value : amend(value, { shared: true });
  }
  return undefined;
}

export function codeOf({ file, node }: Site): string {
  return file.code.slice(node.start, node.end);
}

/** The code of the function in which a step is taken. */
export function codeAround({ file, within }: Pick<Step, 'file' | 'within'>): string {
  return codeOf({ file, node: within });
}
