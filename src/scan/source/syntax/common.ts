import { assign, block, branch, exit, list, literal, type Node, name, operation } from './node.js';
import type { Lowering, Syntax } from './syntax.js';

/** Gives several node types one lowering. */
export function each(types: string, lowering: Lowering): Record<string, Lowering> {
  return Object.fromEntries(types.split(' ').map((type) => [type, lowering]));
}

export const asName: Lowering = (syntax) => name(syntax.text);
export const asThis: Lowering = () => name('this');
export const asText: Lowering = (syntax) => literal(syntax.text);
export const asConstant: Lowering = (syntax) => literal(syntax.text, false);
export const asList: Lowering = (syntax) => list(syntax.items());
export const asOperation: Lowering = (syntax) => operation(syntax.token, syntax.items());
export const asReturn: Lowering = (syntax) => exit(syntax.get(0));
export const asThrow: Lowering = (syntax) => block([...syntax.items(), exit()]);
export const firstChild: Lowering = (syntax) => syntax.get(0);

/** Code that may not run: the body of a loop, or the handler of an exception. */
export const asOptional: Lowering = (syntax) => branch(block(), [block(syntax.items())]);

export const asEscape: Lowering = (syntax) =>
  literal(/^\\[nrt]/.test(syntax.text) ? ' ' : syntax.text.slice(1));

/** A string whose children are its quotes, its text and what is interpolated. */
export const asString: Lowering = (syntax) => {
  const parts = syntax.children
    .filter(({ type }) => !/_(start|end|quote)$/.test(type))
    .map((part) => part.lower());
  if (parts.some((part) => part.kind !== 'literal')) return operation('+', [literal(''), ...parts]);
  return literal(parts.map((part) => (part.kind === 'literal' ? part.text : '')).join(''));
};

/** `=`, and `+=` and its kin. */
export const asAssignment: Lowering = (syntax) => {
  const [target, value] = [syntax.get('left'), syntax.get('right')];
  const operator = syntax.token.slice(0, -1);
  if (operator === '' || operator === ':') return assign(target, value, operator === ':');
  return assign(target, operation(operator, [target, value]));
};

export function increment(target: Node): Node {
  return assign(target, operation('+', [target, literal('1', false)]));
}

/** `if`, and the conditional expression. */
export const asIf: Lowering = (syntax) => {
  const otherwise = syntax.child('alternative');
  const arms = [syntax.get('consequence'), ...(otherwise ? [otherwise.lower()] : [])];
  return branch(syntax.get('condition'), arms, otherwise !== undefined);
};

/** The value is compared with constants, so inside the arms it is one of them. */
export function choice(value: Node, cases: Syntax[]): Node {
  const arms = cases.map((arm) => block(arm.items()));
  return branch(operation('case', [value]), arms);
}

/** The variable of a loop stands for any element of the collection. */
export function loop(variable: Node, collection: Node, body: Node): Node {
  return block([assign(variable, operation('each', [collection])), branch(block(), [body])]);
}
