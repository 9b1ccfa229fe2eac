import * as common from './common.js';
import {
  block,
  branch,
  call,
  classOf,
  func,
  index,
  literal,
  member,
  type Node,
  name,
  operation,
  pair,
} from './node.js';
import type { Adapter, Lowering, Syntax } from './syntax.js';

const { each } = common;

const lowerFunction: Lowering = (syntax) => {
  const parameters = (syntax.child('parameters')?.children ?? []).map((parameter) => ({
    target: (parameter.child('name') ?? parameter).lower(),
    type: parameter.type === 'keyword_parameter' ? 'keyword' : '',
  }));
  return func(syntax.textOf('name'), parameters, syntax.get('body'));
};

const lowerCall: Lowering = (syntax) => {
  const method = syntax.textOf('method');
  const receiver = syntax.child('receiver')?.lower();
  if (!receiver && /^(raise|fail|abort|halt)$/.test(method)) return common.asThrow(syntax);
  const args = [...syntax.items('arguments'), ...syntax.all('block').map((body) => body.lower())];
  if (!receiver) return call(name(method), args);
  return call(method === 'new' ? receiver : member(receiver, method), args);
};

/** `a.b = c` assigns to what the grammar calls a call. */
const lowerAssignment: Lowering = (syntax) => {
  const node = common.asAssignment(syntax);
  if (node.kind === 'assign' && node.target.kind === 'call') node.target = node.target.callee;
  return node;
};

const lowerPair: Lowering = (syntax) =>
  pair(syntax.get('key'), syntax.child('value')?.lower() ?? name(syntax.textOf('key')));

/** The body of a heredoc is a later sibling of some ancestor of its opening, in the same order. */
const lowerProgram: Lowering = (program) => {
  const openings: Syntax[] = [];
  const visit = (syntax: Syntax): void => {
    if (syntax.type === 'heredoc_beginning') openings.push(syntax);
    const bodies = syntax.all('heredoc_body');
    for (const child of syntax.children) {
      visit(child);
      if (child.type === 'heredoc_body') openings.shift()?.children.push(...child.children);
    }
    for (const body of bodies) syntax.children.splice(syntax.children.indexOf(body), 1);
  };
  visit(program);
  return block(program.items());
};

const guarded = (syntax: Syntax): Node => branch(syntax.get('condition'), [syntax.get('body')]);

export const RUBY: Adapter = {
  opaque: new Set(['regex']),
  // An endless method whose body is a call without parentheses.
  gaps: [[/(?<=\bdef .{1,80} = )raise .*/g, '_']],
  lowerings: {
    ...each('identifier constant global_variable', common.asName),
    ...each('integer float true false nil regex', common.asConstant),
    ...each('string bare_string heredoc_beginning', common.asString),
    ...each('string_content heredoc_content hash_key_symbol', common.asText),
    ...each('array hash string_array left_assignment_list', common.asList),
    ...each('binary unary', common.asOperation),
    ...each('assignment operator_assignment', lowerAssignment),
    ...each('if unless elsif conditional', common.asIf),
    ...each('if_modifier unless_modifier', guarded),
    ...each('rescue while until', common.asOptional),
    ...each('method singleton_method block do_block', lowerFunction),
    ...each('instance_variable class_variable', (syntax) =>
      member(name('this'), syntax.text.replace(/^@+/, '')),
    ),
    program: lowerProgram,
    self: common.asThis,
    escape_sequence: common.asEscape,
    return: common.asReturn,
    next: common.asThrow,
    call: lowerCall,
    pair: lowerPair,
    splat_argument: common.asList,
    chained_string: (syntax) => operation('+', syntax.items()),
    simple_symbol: (syntax) => literal(syntax.text.slice(1)),
    subshell: (syntax) => call(name('system'), [common.asString(syntax)]),
    scope_resolution: (syntax) =>
      syntax.child('scope') ? member(syntax.get('scope'), syntax.textOf('name')) : syntax.get('name'),
    element_reference: (syntax) => index(syntax.get('object'), syntax.get(1)),
    case: (syntax) => common.choice(syntax.get('value'), [...syntax.all('when'), ...syntax.all('else')]),
    for: (syntax) => common.loop(syntax.get('pattern'), syntax.get('value'), syntax.get('body')),
    lambda: (syntax) => {
      const body = syntax.child('body')?.get('body') ?? block();
      return func(
        '',
        syntax.items('parameters').map((target) => ({ target, type: '' })),
        body,
      );
    },
    class: (syntax) =>
      classOf(syntax.textOf('name').replace(/.*::/, ''), syntax.textOf('superclass'), syntax.get('body')),
    module: (syntax) => classOf(syntax.textOf('name'), '', syntax.get('body')),
  },
};
