import type { NodeOf } from '../syntax/node.js';
import { type Call, type Frame, stepAt } from './frame.js';
import { callProject, runCallback } from './functions.js';
import { testsAssumed, testsOfCall } from './guards.js';
import { handlerIn, isRequestHandler, registersHandler } from './handlers.js';
import { resultOf } from './library.js';
import type { Machine } from './machine.js';
import { builtAt } from './origins.js';
import {
  afterTests,
  amend,
  type Closure,
  concat,
  has,
  isTracked,
  listOf,
  testsOf,
  UNKNOWN,
  type Value,
} from './value.js';
import { elementOf, noteAccess, noteListing, readField, refOf, store } from './variables.js';

const TABLE_READS = /^(get|fetch|pop|delete|Load|TryGetValue|TryRemove|GetValueOrDefault|Get)$/;
const TABLE_WRITES = /^(set|setdefault|setex|store|Store|Set|Add|TryAdd)$/;
const TABLE_LISTS = /^(values|keys|entries|items|forEach|each|map|Range|Select)$/;
const STATIC_CLASS = /^(System\.(IO\.)?)?([A-Z][a-z]\w*|URI|CGI|string)$/;
const ESCAPES = /escape|quote/i;
const GROWS = /^(push|append|extend|concat|Add|AddRange|Append|AppendLine|WriteString)$/;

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
    const parts = [...(receiver.items ?? [receiver]), ...args.flatMap((arg) => arg.items ?? arg)];
    store(machine, frame, node.callee.object, isText ? concat(parts) : listOf(parts));
  }
}

function callLibrary(machine: Machine, frame: Frame, call: Call, callee: Value): Value {
  if (call.node.args.length > 0 || isTracked(call.receiver)) machine.trace.calls.push(call);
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
  return amend(result, { ref: result.ref ?? refOf(callee, '()'), members: callee.members, tests });
}

/** A handler may be wrapped: `server.tool(name, logged(async (args) => …))`. */
function handlerAmong(args: readonly Value[]): Closure | undefined {
  return args.findLast(({ closure }) => closure)?.closure ?? handlerIn(args.at(-1)?.fields ?? new Map());
}

/** An import may have been renamed, and `mcp.tool()(handler)` calls the result of `tool`. */
function lastNameOf(ref: string): string {
  return ref.slice(ref.lastIndexOf('.') + 1).replace('()', '');
}

export function evaluateCall(machine: Machine, frame: Frame, node: NodeOf<'call'>): Value {
  const target = node.callee;
  const receiver = target.kind === 'member' ? machine.evaluate(target.object, frame) : UNKNOWN;
  const callee =
    target.kind === 'member'
      ? readField(machine, frame, receiver, target.name)
      : machine.evaluate(target, frame);
  const written = target.kind === 'member' || target.kind === 'name' ? target.name : '';
  const method = target.kind === 'member' || callee.closure ? written : lastNameOf(callee.ref ?? '');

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
  const call: Call = Object.assign(stepAt(frame, node), {
    node,
    callee: callee.ref ?? '',
    method,
    receiver,
    args,
    options: given,
    isMethod,
  });

  const handler = registersHandler(call) ? handlerAmong(args) : undefined;
  if (handler) {
    machine.serve(handler, call);
    return UNKNOWN;
  }
  const before = frame.run.tests;
  const result = closure
    ? callProject(machine, frame, closure, call)
    : builtAt(callLibrary(machine, frame, call, callee), frame, node);
  // Whatever its name, a function whose code showed a flaw is not taken for a check.
  const made = [...frame.run.tests.slice(before.length), ...(result.tests ?? [])];
  const isTrusted = frame.run.tool && !made.some((test) => test.loosePrefix);
  const assumed = isTrusted ? testsAssumed(call, !!closure) : [];
  // An escape makes its result safe, and leaves what it was given as it was.
  if (assumed.length > 0 && !ESCAPES.test(method)) frame.run.tests = [...frame.run.tests, ...assumed];
  // A function that is given a function may wrap it, as a logger or an error handler does.
  const wrapped = isMethod ? undefined : args.findLast((arg) => arg.closure)?.closure;
  return amend(afterTests(result, assumed), { shared: false, closure: wrapped });
}
