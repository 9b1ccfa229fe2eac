/** The language-neutral syntax tree. Each grammar's adapter lowers its own node types to these. */
export type Node = Span & Shape;

/** Offsets in the file's text. Both are 0 for a node that an adapter made up. */
interface Span {
  start: number;
  end: number;
}

export interface Parameter {
  target: Node;
  /** The declared type as written, or ''. */
  type: string;
}

type Shape =
  /** `self`, `cls` and `this` are all `this`. */
  | { kind: 'name'; name: string }
  /** A string without its quotes. Anything else as written. */
  | { kind: 'literal'; text: string; quoted: boolean }
  | { kind: 'member'; object: Node; name: string }
  | { kind: 'index'; object: Node; key: Node }
  /** Also a constructor. A named argument is a `pair`. */
  | { kind: 'call'; callee: Node; args: Node[] }
  | { kind: 'pair'; name: string; value: Node }
  /** An array, a tuple, or a record of `pair`s. As a target, it takes its value apart. */
  | { kind: 'list'; items: Node[] }
  /** Interpolation is `+`. */
  | { kind: 'operation'; operator: string; operands: Node[] }
  /** `declares`: the target ends with the enclosing block. */
  | { kind: 'assign'; target: Node; value: Node; declares: boolean; type: string }
  | { kind: 'function'; name: string; parameters: Parameter[]; decorators: string[]; body: Node }
  | { kind: 'class'; name: string; bases: string; body: Node }
  /** At most one arm runs, and exactly one if `exhaustive`. A loop is a branch with one arm. */
  | { kind: 'branch'; test: Node; arms: Node[]; exhaustive: boolean }
  /** A return, or with no value a throw or a jump. */
  | { kind: 'exit'; value: Node | undefined }
  /** The value of a module, or of one name in it. */
  | { kind: 'import'; module: string; name: string | undefined }
  | { kind: 'block'; items: Node[] };

export type NodeOf<Kind extends Node['kind']> = Extract<Node, { kind: Kind }>;

export const name = (text: string): Node => ({ start: 0, end: 0, kind: 'name', name: text });
export const block = (items: Node[] = []): Node => ({ start: 0, end: 0, kind: 'block', items });
export const list = (items: Node[]): Node => ({ start: 0, end: 0, kind: 'list', items });
export const exit = (value?: Node): Node => ({ start: 0, end: 0, kind: 'exit', value });

export function literal(text: string, quoted = true): Node {
  return { start: 0, end: 0, kind: 'literal', text, quoted };
}

export function member(object: Node, property: string): Node {
  return { start: 0, end: 0, kind: 'member', object, name: property };
}

export function index(object: Node, key: Node): Node {
  return { start: 0, end: 0, kind: 'index', object, key };
}

export function call(callee: Node, args: Node[]): Node {
  return { start: 0, end: 0, kind: 'call', callee, args };
}

/** A computed key gives a pair with no name. */
export function pair(key: Node, value: Node): Node {
  return { start: 0, end: 0, kind: 'pair', name: key.kind === 'literal' ? key.text : dotted(key), value };
}

export function operation(operator: string, operands: Node[]): Node {
  return { start: 0, end: 0, kind: 'operation', operator, operands };
}

export function assign(target: Node, value: Node, declares = false, type = ''): Node {
  return { start: 0, end: 0, kind: 'assign', target, value, declares, type };
}

export function func(label: string, parameters: Parameter[], body: Node, decorators: string[] = []): Node {
  return { start: 0, end: 0, kind: 'function', name: label, parameters, decorators, body };
}

export function classOf(label: string, bases: string, body: Node): Node {
  return { start: 0, end: 0, kind: 'class', name: label, bases, body };
}

export function branch(test: Node, arms: Node[], exhaustive = false): Node {
  return { start: 0, end: 0, kind: 'branch', test, arms, exhaustive };
}

export function imported(local: string, module: string, exported?: string): Node {
  return assign(name(local), { start: 0, end: 0, kind: 'import', module, name: exported });
}

/** A throw is a block of what is thrown, and an exit with no value. */
export function isThrow(node: Node): boolean {
  const last = node.kind === 'block' ? node.items.at(-1) : undefined;
  return last?.kind === 'exit' && last.value === undefined;
}

/** `a.b.c` for a chain of names, and '' for anything else. */
export function dotted(node: Node): string {
  if (node.kind === 'name') return node.name;
  const object = node.kind === 'member' ? dotted(node.object) : '';
  return object && node.kind === 'member' ? `${object}.${node.name}` : '';
}
