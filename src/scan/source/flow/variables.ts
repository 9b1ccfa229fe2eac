import { dotted, type Node } from '../syntax/node.js';
import { type Frame, lookUp, stepAt } from './frame.js';
import type { Machine } from './machine.js';
import { originOfField, ownerBy } from './origins.js';
import { amend, has, isTracked, literalOf, madeOf, oneOf, UNKNOWN, type Value, withField } from './value.js';

/** Chains of calls can be long, and only the end of one is ever matched. */
export function refOf(object: Value, suffix: string): string {
  return `${object.ref ?? ''}${suffix}`.slice(-120);
}

export function readName(machine: Machine, frame: Frame, name: string): Value {
  const local = lookUp(frame, name);
  const value = local ?? amend(machine.global(name, frame.file) ?? UNKNOWN, { shared: true });
  return value.ref ? value : amend(value, { ref: name });
}

export function readField(machine: Machine, frame: Frame, object: Value, name: string): Value {
  const value =
    object.fields?.get(name) ??
    object.members?.values.get(name) ??
    (object.module === undefined
      ? originOfField(object, name)
      : machine.global(name, frame.file, object.module));
  // A low-level handler is known by what it reads: `request.params.arguments`.
  if (has(value, 'arguments') && frame.stack.length === 0) frame.run.tool ??= frame.run.entry;
  return amend(value ?? UNKNOWN, {
    ref: value?.ref?.endsWith(')') ? value.ref : refOf(object, `.${name}`),
    shared: object.shared,
    // `os.path` is a module too.
    module: value ? value.module : object.module && `${object.module}.${name}`,
  });
}

/** Any element of a collection. */
export function elementOf(collection: Value): Value {
  return collection.items?.length ? oneOf(collection.items) : madeOf(collection.pieces);
}

export function readIndex(machine: Machine, frame: Frame, object: Value, key: Value): Value {
  const name = literalOf(key);
  if (name === undefined) return has(object, 'argument') ? elementOf(object) : UNKNOWN;
  if (/^\d+$/.test(name)) return object.items?.[Number(name)] ?? elementOf(object);
  return readField(machine, frame, object, name);
}

/** Notes a use of `table[key]`, if the table outlives the request. */
export function noteAccess(
  machine: Machine,
  frame: Frame,
  at: Node,
  table: Node,
  object: Value,
  key: Value,
  stored?: Value,
): void {
  const name = object.shared && literalOf(key) === undefined && tableName(table);
  if (name) machine.trace.accesses.push({ ...stepAt(frame, at), table: name, key, stored });
}

export function noteListing(machine: Machine, frame: Frame, table: Node, object: Value): void {
  const name = object.shared && frame.run.tool && tableName(table);
  if (name) machine.trace.listings.push({ ...stepAt(frame, table), table: name });
}

/** A Go receiver is one or two letters. */
function tableName(table: Node): string {
  return dotted(table).replace(/^(this|[a-z]{1,2})\./, '');
}

export function noteBinding(machine: Machine, frame: Frame, at: Node, name: string, value: Value): void {
  if (value.pieces !== UNKNOWN.pieces || value.closure || value.module)
    machine.trace.bindings.push(Object.assign(stepAt(frame, at), { name, value }));
}

/**
 * Gives a value to a name, a field or a pattern. Every write goes to the innermost scope, so that
 * one run never sees another's, and a branch can merge what its arms wrote.
 */
export function store(machine: Machine, frame: Frame, target: Node, value: Value): void {
  switch (target.kind) {
    case 'name': {
      const owner = isTracked(value) || literalOf(value) !== undefined ? undefined : ownerBy(target.name);
      frame.scope.values.set(target.name, owner ? amend(value, { pieces: owner.pieces }) : value);
      return;
    }
    case 'member': {
      if (!dotted(target.object)) return;
      const object = machine.evaluate(target.object, frame);
      store(machine, frame, target.object, withField(object, target.name, value));
      return;
    }
    case 'list':
      target.items.forEach((item, position) => {
        if (item.kind === 'pair')
          store(machine, frame, item.value, readField(machine, frame, value, item.name));
        // Of Go's `value, err := f()`, both get the value: `err` may be the outcome of a check.
        else
          store(
            machine,
            frame,
            item,
            amend((isTuple(value) ? value.items?.[position] : value) ?? UNKNOWN, {
              tests: value.tests,
            }),
          );
      });
      return;
  }
}

/** A constructor's result keeps its arguments as items too, but is not made of them. */
function isTuple(value: Value): boolean {
  return !!value.items && !value.fields;
}
