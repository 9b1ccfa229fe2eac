import { isThrow, type NodeOf } from '../syntax/node.js';
import { evaluateBranch } from './branches.js';
import type { Frame } from './frame.js';
import { testsOfOperation } from './guards.js';
import { format } from './library.js';
import type { Machine } from './machine.js';
import { COUNTER } from './origins.js';
import { amend, concat, has, listOf, literalOf, oneOf, testsOf, UNKNOWN, type Value } from './value.js';
import { elementOf, noteListing, store } from './variables.js';

function add(operands: readonly Value[]): Value {
  const [left = UNKNOWN, right] = operands;
  if (literalOf(right) === '1' && operands.length === 2)
    return left.shared || has(left, 'predictable') ? COUNTER : UNKNOWN;
  if (left.items && !left.fields) return listOf(operands.flatMap((operand) => operand.items ?? operand));
  return concat(operands);
}

export function evaluateOperation(machine: Machine, frame: Frame, node: NodeOf<'operation'>): Value {
  const { operator } = node;
  const [first, second] = node.operands;
  // Ruby's `valid?(name) or raise`, and C#'s `value ?? throw`.
  if (first && second && (second.kind === 'exit' || isThrow(second))) {
    const value = machine.evaluate(first, frame);
    evaluateBranch(machine, frame, value, [second], false);
    return value;
  }
  const operands = node.operands.map((operand) => machine.evaluate(operand, frame));
  const [left = UNKNOWN, right = UNKNOWN] = operands;
  switch (operator) {
    case '+':
      return add(operands);
    case '<<': {
      const sum = left.items ? listOf([...left.items, right]) : concat(operands);
      if (first) store(machine, frame, first, sum);
      return sum;
    }
    case '/':
      // Python and Ruby join paths with it.
      return has(left, 'predictable') ? left : concat(operands, '/');
    case '%':
      return has(left, 'predictable') ? left : format(left, right.items ?? [right]);
    case '*':
      return operands.find((operand) => has(operand, 'predictable')) ?? UNKNOWN;
    case 'each':
      if (first) noteListing(machine, frame, first, left);
      return elementOf(left);
    case '||':
    case '??':
    case 'or':
      return oneOf(operands);
    default:
      return amend(UNKNOWN, { tests: [...testsOf(operands), ...testsOfOperation(operator, operands)] });
  }
}
