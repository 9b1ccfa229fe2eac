import { dotted, type Node, type NodeOf } from '../syntax/node.js';

import { type Call, type Frame, scopeIn } from './frame.js';
import { testing } from './guards.js';
import type { Machine } from './machine.js';
import {
  amend,
  type Closure,
  HAZARDS,
  has,
  isTracked,
  literalOf,
  oneOf,
  UNKNOWN,
  type Value,
} from './value.js';
import { store } from './variables.js';

/** How many calls deep an argument is followed. */
const MAX_CALL_DEPTH = 6;

const NUMERIC = /^(number|boolean|u?int\d*|long|float\d*|double|bool)\??$/;

/** Makes the functions of a body known before the statements that use them. */
export function hoist(node: Node, frame: Frame): void {
  const { file, scope } = frame;
  if (node.kind === 'block') for (const item of node.items) hoist(item, frame);
  if (node.kind === 'function' && node.name)
    scope.values.set(node.name, amend(UNKNOWN, { closure: { file, node, scope } }));
}

/** Evaluates a function's body in a frame, and gives what it returns. */
export function enter(
  machine: Machine,
  frame: Frame,
  node: NodeOf<'function'>,
  args: readonly Value[],
  named?: ReadonlyMap<string, Value>,
): Value {
  node.parameters.forEach(({ target, type }, position) => {
    const value =
      named?.get(dotted(target)) ?? (type === 'keyword' && named ? undefined : args[position]) ?? UNKNOWN;
    store(machine, frame, target, NUMERIC.test(type) && has(value, 'argument') ? UNKNOWN : value);
  });
  hoist(node.body, frame);
  const last = machine.evaluate(node.body, frame);
  return oneOf(frame.ended ? frame.returned : [...frame.returned, last]);
}

/** A callback of a tool runs as part of it: it sees the arguments, and the checks made so far. */
export function runCallback(machine: Machine, frame: Frame, closure: Closure, element: Value): Value {
  if (frame.stack.includes(closure.node) || !machine.canFollow()) return UNKNOWN;
  frame.run.defined.delete(closure);
  const scope = scopeIn(closure.scope, frame.run);
  const inner = {
    run: frame.run,
    file: closure.file,
    within: closure.file === frame.file ? frame.within : closure.node,
    scope,
    stack: [...frame.stack, closure.node],
    returned: [],
    ended: false,
  };
  const result = enter(machine, inner, closure.node, [element]);
  // `names.forEach((name) => { command += name })` writes to the caller's variable.
  for (const [name, value] of scope.values) {
    const isParameter = closure.node.parameters.some(({ target }) => dotted(target) === name);
    const outer = closure.scope === frame.scope && !isParameter && frame.scope.values.get(name);
    if (outer) frame.scope.values.set(name, oneOf([value, outer]));
  }
  return result;
}

export function callProject(machine: Machine, frame: Frame, closure: Closure, call: Call): Value {
  const { run, stack } = frame;
  const given = [...call.args, ...call.options.values()];
  const isLocal = closure.scope.run === run && !!run.tool;
  const tracked = isLocal || given.some((value) => isTracked(value) || (run.tool && value.closure));
  // Without arguments to follow, one step still shows what a tool stores, or where a server listens.
  const limit = tracked ? MAX_CALL_DEPTH : run.tool || given.length > 0 ? 1 : 0;
  if (stack.length >= limit || stack.includes(closure.node) || !machine.canFollow())
    return machine.summaryOf(closure);
  if (isLocal) run.defined.delete(closure);
  const scope = scopeIn(closure.scope, run);
  const inner = {
    run,
    file: closure.file,
    within: closure.node,
    scope,
    stack: [...stack, closure.node],
    returned: [],
    ended: false,
  };
  const result = enter(
    machine,
    inner,
    closure.node,
    call.args,
    call.options.size > 0 ? call.options : undefined,
  );
  // A function that answers yes or no may check in ways that are not understood here.
  const answers = inner.returned.some((value) => /^(true|false)$/i.test(literalOf(value) ?? ''));
  const isLoose = [...run.tests, ...(result.tests ?? [])].some((test) => test.loosePrefix);
  return answers && !isLoose && !/exist/i.test(call.method)
    ? amend(result, { tests: testing(given, HAZARDS) })
    : result;
}
