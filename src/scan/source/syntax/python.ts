import * as common from './common.js';
import {
  assign,
  block,
  branch,
  call,
  classOf,
  exit,
  func,
  imported,
  index,
  member,
  type Node,
  name,
  operation,
  pair,
} from './node.js';
import type { Adapter, Lowering } from './syntax.js';

const { each } = common;
const SELF = /^(self|cls)$/;

const lowerFunction: Lowering = (syntax) => {
  const parameters = (syntax.child('parameters')?.children ?? [])
    .filter((parameter) => !SELF.test(parameter.text) && !parameter.type.endsWith('separator'))
    .map((parameter) => {
      // A default such as Field(pattern=…) or Depends(…) says as much as the type does.
      const fallback = parameter.child('value');
      const type = parameter.textOf('type') + (fallback?.type === 'call' ? ` = ${fallback.text}` : '');
      return { target: (parameter.child(0) ?? parameter).lower(), type };
    });
  return func(syntax.textOf('name'), parameters, syntax.get('body'));
};

const lowerDecorated: Lowering = (syntax) => {
  const definition = syntax.get('definition');
  if (definition.kind === 'function')
    definition.decorators = syntax.all('decorator').map((decorator) => decorator.textOf(0));
  return definition;
};

const lowerImport: Lowering = (syntax) => {
  const from = syntax.textOf('module_name');
  const names = syntax.all('name').map((one) => {
    const [exported, alias] = [one.textOf('name') || one.text, one.textOf('alias')];
    if (from) return imported(alias || exported, from, exported);
    const [root = ''] = exported.split('.');
    return alias ? imported(alias, exported) : imported(root, root);
  });
  return block(names);
};

/** `elif` clauses are siblings, where other grammars nest them. */
const lowerIf: Lowering = (syntax) => {
  let rest: Node | undefined;
  for (const clause of [syntax, ...syntax.all('alternative')].reverse()) {
    rest =
      clause.type === 'else_clause'
        ? clause.get('body')
        : branch(clause.get('condition'), [clause.get('consequence'), ...(rest ? [rest] : [])], !!rest);
  }
  return rest ?? block();
};

const lowerComprehension: Lowering = (syntax) => {
  const clauses = syntax.all('for_in_clause').map((clause) => clause.lower());
  const filter = block(syntax.all('if_clause').map((clause) => clause.lower()));
  return block([...clauses, branch(filter, [syntax.get('body')], true)]);
};

export const PYTHON: Adapter = {
  opaque: new Set(['type']),
  lowerings: {
    ...each('integer float true false none', common.asConstant),
    ...each('list tuple set dictionary expression_list pattern_list tuple_pattern', common.asList),
    ...each('binary_operator boolean_operator comparison_operator not_operator', common.asOperation),
    ...each('raise_statement continue_statement', common.asThrow),
    ...each('except_clause while_statement', common.asOptional),
    ...each('function_definition lambda', lowerFunction),
    ...each('import_statement import_from_statement', lowerImport),
    ...each('list_comprehension set_comprehension generator_expression', lowerComprehension),
    ...each('pair keyword_argument', (syntax) => pair(syntax.get(0), syntax.get(1))),
    ...each('for_statement for_in_clause', (syntax) =>
      common.loop(syntax.get('left'), syntax.get('right'), syntax.get('body')),
    ),
    identifier: (syntax) => name(SELF.test(syntax.text) ? 'this' : syntax.text),
    string: common.asString,
    string_content: common.asText,
    interpolation: common.firstChild,
    concatenated_string: (syntax) => operation('+', syntax.items()),
    augmented_assignment: common.asAssignment,
    return_statement: common.asReturn,
    if_statement: lowerIf,
    decorated_definition: lowerDecorated,
    attribute: (syntax) => member(syntax.get('object'), syntax.textOf('attribute')),
    subscript: (syntax) => index(syntax.get('value'), syntax.get('subscript')),
    call: (syntax) => {
      const generator = syntax.child('arguments')?.type === 'generator_expression';
      return call(syntax.get('function'), generator ? [syntax.get('arguments')] : syntax.items('arguments'));
    },
    assignment: (syntax) => {
      const type = syntax.child('type') ? `${syntax.textOf('type')} = ${syntax.textOf('right')}` : '';
      return assign(syntax.get('left'), syntax.get('right'), false, type);
    },
    named_expression: (syntax) => assign(syntax.get('name'), syntax.get('value')),
    as_pattern: (syntax) => assign(syntax.get('alias'), syntax.get(0)),
    conditional_expression: (syntax) => branch(syntax.get(1), [syntax.get(0), syntax.get(2)], true),
    assert_statement: (syntax) => branch(syntax.get(0), [exit()]),
    match_statement: (syntax) => common.choice(syntax.get('subject'), syntax.child('body')?.children ?? []),
    class_definition: (syntax) =>
      classOf(syntax.textOf('name'), syntax.textOf('superclasses'), syntax.get('body')),
  },
};
