import type { Node, NodeOf } from '../syntax/node.js';
import type { SourceFile } from '../syntax/parse.js';

export const HAZARDS = ['shell', 'path', 'query', 'url'] as const;
export type Hazard = (typeof HAZARDS)[number];

export interface Site {
  file: SourceFile;
  node: Node;
}

/** A check that the code makes on a tool argument. */
export interface Test {
  argument: string;
  /** What the check protects from. */
  hazards: readonly Hazard[];
  /** It says something only where it holds, as an equality does. */
  onlyIfTrue?: boolean;
  /** It compares a path with a folder's name but not its separator, so `/data-other` passes for `/data`. */
  loosePrefix?: Site & { within: Node };
}

/** Where a stretch of a value comes from, when it is not in the source. */
export interface Origin {
  kind:
    | 'unknown'
    /** What a function outside the project returned. It may be a strong random value. */
    | 'opaque'
    /** All the arguments of a tool, or a record of them. */
    | 'arguments'
    | 'argument'
    /** The caller's bearer token. */
    | 'token'
    /** The session id that a request names. */
    | 'session'
    /** The caller's identity. */
    | 'owner'
    | 'predictable';
  /** The path of an argument (`options.file`), or what makes a value predictable. */
  label: string;
  passed?: readonly Test[];
  /** Where a predictable value got its last form. */
  built?: Site & { within: Node };
}

export type Piece = string | Origin;

/** The variables of a function, a class, a file or one arm of a branch. */
export interface Scope {
  values: Map<string, Value>;
  parent: Scope | undefined;
  /** The run that made the scope. What another run made outlives this one. */
  run: object;
}

export interface Closure {
  file: SourceFile;
  node: NodeOf<'function'>;
  scope: Scope;
}

/** What is known of a value without running the program. Never changed in place. */
export interface Value {
  /** The value as text: literal stretches, and the origins of the others. */
  pieces: readonly Piece[];
  items?: readonly Value[];
  fields?: ReadonlyMap<string, Value>;
  /** How the value was reached, with imports resolved: `child_process.exec`, `httpx.Client().get`. */
  ref?: string;
  /** Set on an imported module. */
  module?: string;
  /** Set on a class of the project, and on its instances. */
  members?: Scope;
  closure?: Closure;
  /** It outlives the request: a global, a field, or a variable of an enclosing function. */
  shared?: boolean;
  /** The value is the outcome of these checks. They count once a branch depends on it. */
  tests?: readonly Test[];
}

/** Text can double at each statement, so a value is kept only up to this size. */
const MAX_PIECES = 64;
const MAX_LITERAL = 2000;
export const MAX_FIELDS = 64;

/** A copy with some changes. Values are copied at every step, so all of them get one shape in V8. */
export function amend(value: Value, changes: Partial<Value>): Value {
  return {
    pieces: changes.pieces ?? value.pieces,
    items: changes.items ?? value.items,
    fields: changes.fields ?? value.fields,
    ref: changes.ref ?? value.ref,
    module: changes.module ?? value.module,
    members: changes.members ?? value.members,
    closure: changes.closure ?? value.closure,
    shared: changes.shared ?? value.shared,
    tests: changes.tests ?? value.tests,
  };
}

export const madeOf = (pieces: readonly Piece[]): Value => amend({ pieces }, {});

export const from = (kind: Origin['kind'], label = ''): Value => madeOf([{ kind, label }]);
export const text = (literal: string): Value => madeOf([literal]);
export const UNKNOWN = from('unknown');
export const OPAQUE = from('opaque');
export const ARGUMENTS = from('arguments');

const isTrackedPiece = (piece: Piece): piece is Origin =>
  typeof piece !== 'string' && piece.kind !== 'unknown' && piece.kind !== 'opaque';

export function originsOf(value: Value | undefined, kind: Origin['kind']): Origin[] {
  return (value?.pieces ?? []).filter(
    (piece): piece is Origin => typeof piece !== 'string' && piece.kind === kind,
  );
}

export function has(value: Value | undefined, kind: Origin['kind']): boolean {
  return value?.pieces.some((piece) => typeof piece !== 'string' && piece.kind === kind) ?? false;
}

/** Whether some rule cares where the value, or a field of it, goes. */
export function isTracked(value: Value, depth = 2): boolean {
  if (value.pieces.some(isTrackedPiece)) return true;
  if (depth === 0 || !value.fields) return false;
  return [...value.fields.values(), ...(value.items ?? [])].some((inner) => isTracked(inner, depth - 1));
}

/** The text of a value that is wholly in the source. */
export function literalOf(value: Value | undefined): string | undefined {
  const [piece] = value?.pieces ?? [];
  return value?.pieces.length === 1 && typeof piece === 'string' ? piece : undefined;
}

/** The value's text, with `\0` for each stretch that is not in the source. */
export function outlineOf(pieces: readonly Piece[]): string {
  return pieces.map((piece) => (typeof piece === 'string' ? piece : '\0')).join('');
}

export function concat(values: readonly Value[], separator = ''): Value {
  const pieces: Piece[] = [];
  const add = (piece: Piece): void => {
    const last = pieces.at(-1);
    if (typeof piece === 'string' && typeof last === 'string')
      pieces[pieces.length - 1] = (last + piece).slice(0, MAX_LITERAL);
    else if (pieces.length < MAX_PIECES) pieces.push(piece);
  };
  values.forEach((value, position) => {
    if (position > 0 && separator) add(separator);
    value.pieces.forEach(add);
  });
  return madeOf(pieces.length > 1 ? pieces.filter((piece) => piece !== '') : pieces);
}

export function listOf(items: readonly Value[]): Value {
  return amend(concat(items, ' '), { items: items.slice(0, MAX_PIECES) });
}

export function withField(record: Value, name: string, value: Value): Value {
  const full = (record.fields?.size ?? 0) >= MAX_FIELDS;
  return full ? record : amend(record, { fields: new Map(record.fields).set(name, value) });
}

export function testsOf(values: readonly Value[]): Test[] {
  if (!values.some((value) => value.tests?.length)) return [];
  return [...new Set(values.flatMap((value) => value.tests ?? []))];
}

/** How much a value tells: unchecked arguments most, then other origins, then any text at all. */
function weightOf(value: Value): number {
  let weight = value.fields && isTracked(value) ? 100 : 0;
  if (value.closure || value.members || value.fields || value.items || value.ref?.endsWith(')')) weight += 1;
  for (const piece of value.pieces) {
    if (typeof piece === 'string') weight += /^(null|nil|None|undefined|)$/.test(piece) ? -1 : 2;
    else if (isTrackedPiece(piece)) weight += piece.passed ? 50 : 100;
  }
  return weight;
}

/** One of several values. The most telling stands for all, except that two constants give neither. */
export function oneOf(values: readonly Value[]): Value {
  let best = values[0] ?? UNKNOWN;
  if (values.length < 2) return best;
  for (const value of values) if (weightOf(value) > weightOf(best)) best = value;
  const constant = literalOf(best);
  const rivals = values.filter((value) => weightOf(value) > 1 && literalOf(value) !== constant);
  if (constant !== undefined && !best.items && rivals.length > 0) best = concat([best, UNKNOWN]);
  // A predictable fallback, as for a missing `randomUUID`, is not what normally runs.
  if (has(best, 'predictable') && values.some((value) => has(value, 'opaque'))) best = concat([best, OPAQUE]);
  const tests = testsOf(values);
  return tests.length > 0 ? amend(best, { tests }) : best;
}

/** Marks the arguments in a value with the tests that they have passed. */
export function afterTests(value: Value, tests: readonly Test[]): Value {
  if (tests.length === 0 || !has(value, 'argument')) return value;
  const pieces = value.pieces.map((piece) => {
    if (typeof piece === 'string' || piece.kind !== 'argument') return piece;
    const passed = tests.filter(({ argument }) => `${piece.label}.`.startsWith(`${argument}.`));
    return passed.length > 0
      ? { ...piece, passed: [...new Set([...(piece.passed ?? []), ...passed])] }
      : piece;
  });
  return amend(value, {
    pieces,
    items: value.items?.map((item) => afterTests(item.items ? madeOf(item.pieces) : item, tests)),
  });
}
