import type { Node } from '../syntax/node.js';
import { type Frame, lookUp, scopeIn } from './frame.js';
import type { Machine } from './machine.js';
import { amend, has, isTracked, oneOf, type Test, testsOf, UNKNOWN, type Value } from './value.js';

/** The names that an arm declares for itself. */
function ownNames(node: Node, names = new Set<string>()): Set<string> {
  if (node.kind === 'block') for (const item of node.items) ownNames(item, names);
  if (node.kind === 'assign' && node.declares && node.target.kind === 'name') names.add(node.target.name);
  return names;
}

/** Keeps in the enclosing scope what the arms that go on have written. */
function merge(frame: Frame, written: Map<string, Value>[], exhaustive: boolean): void {
  const byName = new Map<string, Value[]>();
  for (const values of written) {
    for (const [name, value] of values) byName.set(name, [...(byName.get(name) ?? []).slice(-7), value]);
  }
  for (const [name, values] of byName) {
    const before = exhaustive && values.length === written.length ? undefined : lookUp(frame, name);
    frame.scope.values.set(name, before ? eitherWay(before, values) : oneOf(values));
  }
}

/** A variable that an arm may have changed. */
function eitherWay(before: Value, values: Value[]): Value {
  // `if (path) path = clean(path)`: the other way, the argument is empty.
  if (isTracked(before) && values.every(({ pieces }) => pieces.every((piece) => typeof piece !== 'string')))
    return oneOf(values);
  // `if (!output) output = input + '.ogg'`: a fallback, for a value that is there.
  if (has(before, 'opaque') && !isTracked(before) && !values.some((value) => has(value, 'opaque')))
    return before;
  return oneOf([...values, before]);
}

/**
 * A check in the condition counts inside the arms, and after the branch if an arm leaves. Which
 * arm is the refusal is not worked out: code that tests a value and then uses it gets the benefit
 * of the doubt.
 */
export function evaluateBranch(
  machine: Machine,
  frame: Frame,
  condition: Value,
  arms: readonly Node[],
  exhaustive: boolean,
): Value {
  const { run, scope, ended } = frame;
  const before = run.tests;
  const tests = condition.tests ?? [];
  const general = tests.filter((test) => !test.onlyIfTrue);
  const after = new Set<Test>(before);
  const written: Map<string, Value>[] = [];
  const results: Value[] = [];
  arms.forEach((arm, position) => {
    run.tests = [...before, ...(position === 0 ? tests : general)];
    frame.scope = scopeIn(scope, run);
    frame.ended = false;
    const result = machine.evaluate(arm, frame);
    if (frame.ended) {
      for (const test of position === 0 ? general : tests) after.add(test);
      return;
    }
    for (const test of run.tests) if (!tests.includes(test)) after.add(test);
    const own = ownNames(arm);
    written.push(new Map([...frame.scope.values].filter(([name]) => !own.has(name))));
    results.push(result);
  });
  run.tests = [...after];
  frame.scope = scope;
  frame.ended = ended || (exhaustive && results.length === 0);
  merge(frame, written, exhaustive);
  // As in `[part for part in parts if ok(part)]` or `ok(a) ? true : false`, the tests go with the result.
  return tests.length > 0
    ? amend(oneOf(results), { tests: testsOf([...results, condition]) })
    : results.length > 0
      ? oneOf(results)
      : UNKNOWN;
}
