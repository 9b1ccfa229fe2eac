import { dotted, type Node, type NodeOf } from '../syntax/node.js';
import { declarationsIn } from './definitions.js';
import { type Call, type Frame, scopeIn, stepAt } from './frame.js';
import { hazardsOfName, testing, testsOfCall } from './guards.js';
import { handlerIn, isRequestHandler, registersHandler } from './handlers.js';
import { resultOf } from './library.js';
import type { Machine } from './machine.js';
import {
  type Closure,
  concat,
  has,
  isTracked,
  listOf,
  oneOf,
  type Scope,
  testsOf,
  UNKNOWN,
  type Value,
} from './value.js';
import { elementOf, noteAccess, noteListing, readField, refOf, store } from './variables.js';

/** How many calls deep an argument is followed. */
export const MAX_CALL_DEPTH = 6;

const NUMERIC = /^(number|boolean|u?int\d*|long|float\d*|double|bool)\??$/;
const TABLE_READS = /^(get|fetch|pop|delete|Load|TryGetValue|TryRemove|GetValueOrDefault|Get)$/;
const TABLE_WRITES = /^(set|setdefault|setex|store|Store|Set|Add|TryAdd)$/;
const TABLE_LISTS = /^(values|keys|entries|items|forEach|each|map|Range|Select)$/;
const STATIC_CLASS = /^(System\.(IO\.)?)?([A-Z][a-z]\w*|URI|CGI|string)$/;
const GROWS = /^(push|append|extend|concat|Add|AddRange|Append|AppendLine|WriteString)$/;

/** Makes the functions of a body known before the statements that use them. */
export function hoist(body: Node, { file }: Pick<Frame, 'file'>, scope: Scope): void {
  for (const node of declarationsIn(body))
    scope.values.set(node.name, { ...UNKNOWN, closure: { file, node, scope } });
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
  hoist(node.body, frame, frame.scope);
  const last = machine.evaluate(node.body, frame);
  return oneOf(frame.ended ? frame.returned : [...frame.returned, last]);
}

/** A callback of a tool runs as part of it: it sees the arguments, and the checks made so far. */
function runCallback(machine: Machine, frame: Frame, closure: Closure, element: Value): Value {
  if (frame.stack.includes(closure.node) || !machine.canFollow()) return UNKNOWN;
  frame.run.defined.delete(closure);
  const scope = scopeIn(closure.scope, frame.run);
  const inner = {
    ...frame,
    file: closure.file,
    scope,
    stack: [...frame.stack, closure.node],
    returned: [],
    ended: false,
  };
  if (closure.file !== frame.file) inner.within = closure.node;
  const result = enter(machine, inner, closure.node, [element]);
  // `names.forEach((name) => { command += name })` writes to the caller's variable.
  for (const [name, value] of scope.values) {
    const isParameter = closure.node.parameters.some(({ target }) => dotted(target) === name);
    const outer = closure.scope === frame.scope && !isParameter && frame.scope.values.get(name);
    if (outer) frame.scope.values.set(name, oneOf([value, outer]));
  }
  return result;
}

function callProject(machine: Machine, frame: Frame, closure: Closure, call: Call): Value {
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
  return enter(machine, inner, closure.node, call.args, call.options.size > 0 ? call.options : undefined);
}

/** What a library call does to its receiver and to the variables that it is given to fill. */
function applyEffects(machine: Machine, frame: Frame, call: Call, result: Value): void {
  const { node, method, receiver, args } = call;
  const last = node.args.at(-1);
  if (last?.kind === 'operation' && last.operator === 'out' && last.operands[0])
    store(machine, frame, last.operands[0], result);
  if (last && /^(Unmarshal|Decode|BindArguments)$/.test(method) && has(result, 'arguments'))
    store(machine, frame, last, result);
  if (node.callee.kind !== 'member' || receiver.module) return;
  if (TABLE_LISTS.test(method)) noteListing(machine, frame, node.callee.object, receiver);
  const [key, stored] = args;
  const isWrite = TABLE_WRITES.test(method) && stored;
  if (key && (isWrite || TABLE_READS.test(method)))
    noteAccess(machine, frame, node, node.callee.object, receiver, key, isWrite ? stored : undefined);
  else if (GROWS.test(method) && !receiver.shared) {
    const isText = /^(Append|Write)/.test(method);
    const parts = [
      ...(receiver.items ?? (isTracked(receiver) || isText ? [receiver] : [])),
      ...args.flatMap((arg) => arg.items ?? arg),
    ];
    store(machine, frame, node.callee.object, isText ? concat(parts) : listOf(parts));
  }
}

function callLibrary(machine: Machine, frame: Frame, call: Call, callee: Value): Value {
  machine.trace.calls.push(call);
  const callbacks = call.args.flatMap(({ closure }) =>
    frame.run.tool && closure?.scope.run === frame.run && !isRequestHandler(closure.node)
      ? runCallback(machine, frame, closure, elementOf(call.receiver))
      : [],
  );
  const [mapped] = callbacks;
  const result = mapped && /^(map|flatMap|collect|Select|then)$/.test(call.method) ? mapped : resultOf(call);
  applyEffects(machine, frame, call, result);
  const asks = /^(any|all|some|every|find|none)\??$/i.test(call.method)
    ? testsOf([...callbacks, ...call.args])
    : [];
  const tests = [...testsOfCall(call), ...asks];
  // `relative_to` throws where the path is outside.
  if (call.method === 'relative_to') frame.run.tests = [...frame.run.tests, ...tests];
  return { ...result, ref: result.ref ?? refOf(callee, '()'), members: callee.members, tests };
}

/** A handler may be wrapped: `server.tool(name, logged(async (args) => …))`. */
function handlerAmong(args: readonly Value[]): Closure | undefined {
  return args.findLast(({ closure }) => closure)?.closure ?? handlerIn(args.at(-1)?.fields ?? new Map());
}

export function evaluateCall(machine: Machine, frame: Frame, node: NodeOf<'call'>): Value {
  const target = node.callee;
  const receiver = target.kind === 'member' ? machine.evaluate(target.object, frame) : UNKNOWN;
  const callee =
    target.kind === 'member'
      ? readField(machine, frame, receiver, target.name)
      : machine.evaluate(target, frame);
  const written = target.kind === 'member' || target.kind === 'name' ? target.name : '';
  const method = (callee.closure ? written : /([\w?!]+)(\(\))?$/.exec(callee.ref ?? '')?.[1]) ?? written;

  const args: Value[] = [];
  const options = new Map<string, Value>();
  for (const arg of node.args) {
    const value = machine.evaluate(arg, frame);
    if (arg.kind === 'pair') options.set(arg.name, value);
    else args.push(value);
  }
  const isForeign = receiver.module !== undefined || has(receiver, 'argument');
  const closure =
    callee.closure ??
    (target.kind === 'member' && !isForeign
      ? machine.method(method, frame.file, receiver.ref ?? '')?.closure
      : undefined);
  const isStatic = receiver.pieces === UNKNOWN.pieces && STATIC_CLASS.test(receiver.ref ?? '');
  const isMethod = target.kind === 'member' && receiver.module === undefined && !isStatic;
  const given = closure || options.size > 0 ? options : (args.at(-1)?.fields ?? options);
  const call: Call = {
    ...stepAt(frame, node),
    node,
    callee: callee.ref ?? '',
    method,
    receiver,
    args,
    options: given,
    isMethod,
  };

  const handler = registersHandler(frame.file.language, call.callee, method) ? handlerAmong(args) : undefined;
  if (handler) {
    machine.serve(handler, call);
    return UNKNOWN;
  }
  const before = frame.run.tests;
  const result = closure
    ? callProject(machine, frame, closure, call)
    : callLibrary(machine, frame, call, callee);
  // A function that is named like a check is taken for one, unless its code showed a flaw.
  const made = [...frame.run.tests.filter((test) => !before.includes(test)), ...(result.tests ?? [])];
  const isLoose = made.some((test) => test.loosePrefix);
  const trusted = testing([...args, ...options.values()], isLoose ? [] : hazardsOfName(method, !!closure));
  if (trusted.length > 0) frame.run.tests = [...frame.run.tests, ...trusted];
  const wrapped = args.findLast((arg) => arg.closure)?.closure;
  return { ...result, shared: false, closure: wrapped ?? result.closure };
}
