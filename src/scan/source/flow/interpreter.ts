import { dotted, isThrow, type Node, type NodeOf } from '../syntax/node.js';
import { evaluateBranch } from './branches.js';
import { evaluateCall } from './calls.js';
import { type Frame, lookUp, scopeIn } from './frame.js';
import { hoist } from './functions.js';
import { testsOfLookup } from './guards.js';
import { handlerIn, isDeclaredHandler } from './handlers.js';
import type { Machine } from './machine.js';
import { evaluateOperation } from './operations.js';
import { builtAt } from './origins.js';
import {
  afterTests,
  amend,
  has,
  isTracked,
  listOf,
  literalOf,
  MAX_FIELDS,
  madeOf,
  text,
  UNKNOWN,
  type Value,
} from './value.js';
import { noteAccess, noteBinding, readField, readIndex, readName, store } from './variables.js';

function evaluateList(machine: Machine, frame: Frame, node: NodeOf<'list'>): Value {
  const values = node.items.map((item) => machine.evaluate(item, frame));
  if (!node.items.some((item) => item.kind === 'pair'))
    return listOf(values.flatMap((value) => (value.fields ? value : (value.items ?? value))));
  const fields = new Map<string, Value>();
  let record = UNKNOWN;
  values.forEach((value, position) => {
    const item = node.items[position];
    if (fields.size >= MAX_FIELDS) return;
    if (item?.kind === 'pair') fields.set(item.name, value);
    // A spread: `{ ...args, limit }`.
    else if (value.fields) for (const [name, field] of value.fields) fields.set(name, field);
    else if (isTracked(value)) record = value;
  });
  const handler = handlerIn(fields);
  if (handler) machine.serve(handler, { file: frame.file, node });
  return amend(madeOf(record.pieces), { fields });
}

function evaluateAssign(machine: Machine, frame: Frame, node: NodeOf<'assign'>): Value {
  const { target } = node;
  // A default export is looked for under the name that its importer gives it.
  const imported =
    node.value.kind === 'import' &&
    node.value.name === undefined &&
    frame.file.language === 'javascript' &&
    machine.global(dotted(target), frame.file, node.value.module);
  const value = imported || machine.evaluate(node.value, frame);
  if (target.kind === 'index') {
    const [object, key] = [machine.evaluate(target.object, frame), machine.evaluate(target.key, frame)];
    noteAccess(machine, frame, node, target.object, object, key, value);
    noteBinding(machine, frame, node, literalOf(key) ?? '', value);
    return value;
  }
  if (target.kind === 'name' || target.kind === 'member')
    noteBinding(machine, frame, node, target.name, value);
  store(machine, frame, target, value);
  return value;
}

function evaluateClass(machine: Machine, frame: Frame, node: NodeOf<'class'>): Value {
  const outer = frame.scope;
  const members = scopeIn(outer, frame.run);
  const value = amend(UNKNOWN, { members });
  outer.values.set(node.name, value);
  members.values.set('this', amend(value, { ref: 'this' })).set(BASES, text(node.bases));
  frame.scope = members;
  hoist(node.body, frame);
  machine.evaluate(node.body, frame);
  frame.scope = outer;
  return value;
}

/** No variable can have this name. */
const BASES = ' bases';

function evaluateFunction(machine: Machine, frame: Frame, node: NodeOf<'function'>): Value {
  const { file, scope, run } = frame;
  const hoisted = scope.values.get(node.name)?.closure;
  const closure = hoisted?.node === node ? hoisted : { file, node, scope };
  if (node.name && !hoisted) scope.values.set(node.name, amend(UNKNOWN, { closure }));
  if (isDeclaredHandler(closure, literalOf(lookUp(frame, BASES)) ?? '')) machine.serve(closure, closure);
  else run.defined.add(closure);
  return amend(UNKNOWN, { closure });
}

/** What a node evaluates to, as far as the source tells. It notes in the trace what the node does. */
export function evaluateNode(machine: Machine, frame: Frame, node: Node): Value {
  switch (node.kind) {
    case 'literal':
      return text(node.text);
    case 'name':
      return afterTests(readName(machine, frame, node.name), frame.run.tests);
    case 'member':
      return afterTests(
        readField(machine, frame, machine.evaluate(node.object, frame), node.name),
        frame.run.tests,
      );
    case 'index': {
      const [object, key] = [machine.evaluate(node.object, frame), machine.evaluate(node.key, frame)];
      noteAccess(machine, frame, node, node.object, object, key);
      const value = afterTests(readIndex(machine, frame, object, key), frame.run.tests);
      return has(key, 'argument') ? amend(value, { tests: testsOfLookup(object, key) }) : value;
    }
    case 'call':
      return afterTests(evaluateCall(machine, frame, node), frame.run.tests);
    case 'pair': {
      const value = machine.evaluate(node.value, frame);
      noteBinding(machine, frame, node, node.name, value);
      return value;
    }
    case 'list':
      return evaluateList(machine, frame, node);
    case 'operation':
      return builtAt(evaluateOperation(machine, frame, node), frame, node);
    case 'assign':
      return evaluateAssign(machine, frame, node);
    case 'function':
      return evaluateFunction(machine, frame, node);
    case 'class':
      return evaluateClass(machine, frame, node);
    case 'branch':
      return evaluateBranch(machine, frame, machine.evaluate(node.test, frame), node.arms, node.exhaustive);
    case 'exit':
      if (node.value) frame.returned.push(machine.evaluate(node.value, frame));
      frame.ended = true;
      return UNKNOWN;
    case 'import': {
      const module = node.module.replace(/^node:/, '');
      if (node.name === undefined) return amend(UNKNOWN, { ref: module, module });
      return readField(machine, frame, amend(UNKNOWN, { ref: module, module }), node.name);
    }
    case 'block': {
      let last = UNKNOWN;
      for (const item of node.items) {
        last = machine.evaluate(item, frame);
        if (isThrow(item)) break;
      }
      return last;
    }
  }
}
