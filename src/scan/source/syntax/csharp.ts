import * as common from './common.js';
import {
  assign,
  block,
  call,
  classOf,
  func,
  index,
  list,
  literal,
  member,
  type Node,
  name,
  operation,
  pair,
} from './node.js';
import type { Adapter, Lowering, Syntax } from './syntax.js';

const { each } = common;

function attributesOf(syntax: Syntax): string[] {
  return syntax.all('attribute_list').flatMap((group) => group.children.map(({ text }) => text));
}

const lowerFunction: Lowering = (syntax) => {
  const group = syntax.child('parameters');
  const parameters = (group?.type === 'implicit_parameter' ? [group] : (group?.children ?? [])).map(
    (one) => ({
      target: name(one.textOf('name') || one.text),
      type: [one.textOf('type'), ...attributesOf(one).filter((text) => !text.startsWith('Description'))].join(
        ' ',
      ),
    }),
  );
  return func(syntax.textOf('name'), parameters, syntax.get('body'), attributesOf(syntax));
};

/** In an initializer, `A = b` and `["a"] = b` are pairs. */
const lowerInitializer: Lowering = (syntax) => {
  const items = syntax.children.map((item) => {
    if (item.type !== 'assignment_expression') return item.lower();
    const key = item.get('left');
    return pair((key.kind === 'list' && key.items[0]) || key, item.get('right'));
  });
  return list(items);
};

function construct(type: Node, syntax: Syntax): Node {
  const initializer = syntax.get('initializer_expression');
  return call(type, [
    ...syntax.items('argument_list'),
    ...(initializer.kind === 'list' ? initializer.items : []),
  ]);
}

/** `Type a = new(…)` takes its type from the declaration. */
const lowerDeclaration: Lowering = (syntax) => {
  const declarators = syntax.all('variable_declarator').map((declarator) => {
    const value = declarator.children.length > 1 ? declarator.get(-1) : block();
    if (value.kind === 'call' && declarator.child('implicit_object_creation_expression'))
      value.callee = syntax.get('type');
    return assign(declarator.get(0), value, true);
  });
  return declarators.length === 1 && declarators[0] ? declarators[0] : block(declarators);
};

const lowerUnary: Lowering = (syntax) =>
  syntax.token === '++' ? common.increment(syntax.get(0)) : syntax.get(0);

const lowerConditionalAccess: Lowering = (syntax) => {
  const access = syntax.get(1);
  if (access.kind === 'name') return member(syntax.get(0), access.name);
  return index(syntax.get(0), (access.kind === 'list' && access.items[0]) || access);
};

/** A type or method name without its type arguments. */
const bare = (text: string): string => text.replace(/<.*/s, '');

export const CSHARP: Adapter = {
  opaque: new Set(['using_directive', 'type_argument_list', 'attribute', 'type_parameter_list']),
  commonGap: / = \[\];/,
  gaps: [
    [/(?<=[=(,:?>{] |[(]|return |^ {0,80})\[\]/gm, '""'],
    // Of a conditional's branches, the first is kept.
    [/^[ \t]{0,80}#el(se|if)\b[\s\S]{0,4000}?#endif/gm, ''],
    [/^[ \t]{0,80}#(if\b|endif\b|[:!]).*/gm, ''],
    [/\bref(?= partial)|\bunchecked(?=\()/g, ''],
    [/\[var \w+(, ?\.\.)?\]/g, '_'],
    [/(?<=[=:?] )\[[^[\],\n]{1,200}\](?=[;,)])/g, '_'],
    [/\?(?=\.\w+ [+-]?= )/g, ''],
    [/\bextension(<\w+>)?\(.{0,200}\)(?=\s*\{)/g, 'class _'],
  ],
  lowerings: {
    ...each('identifier predefined_type generic_name', (syntax) => name(bare(syntax.text))),
    ...each('integer_literal real_literal boolean_literal null_literal', common.asConstant),
    ...each('string_literal raw_string_literal interpolated_string_expression', common.asString),
    ...each('string_literal_content string_content raw_string_content', common.asText),
    ...each('element_binding_expression collection_expression tuple_expression tuple_pattern', common.asList),
    ...each('if_statement conditional_expression', common.asIf),
    ...each('throw_statement throw_expression continue_statement', common.asThrow),
    ...each('catch_clause for_statement while_statement', common.asOptional),
    ...each('prefix_unary_expression postfix_unary_expression', lowerUnary),
    ...each('method_declaration constructor_declaration local_function_statement', lowerFunction),
    ...each('member_access_expression qualified_name', (syntax) =>
      member(
        syntax.child('expression') || syntax.child('qualifier') ? syntax.get(0) : name('this'),
        bare(syntax.textOf('name')),
      ),
    ),
    ...each('class_declaration record_declaration struct_declaration', (syntax) =>
      classOf(syntax.textOf('name'), syntax.textOf('base_list'), syntax.get('body')),
    ),
    lambda_expression: lowerFunction,
    escape_sequence: common.asEscape,
    binary_expression: common.asOperation,
    assignment_expression: common.asAssignment,
    return_statement: common.asReturn,
    as_expression: common.firstChild,
    initializer_expression: lowerInitializer,
    variable_declaration: lowerDeclaration,
    conditional_access_expression: lowerConditionalAccess,
    interpolation: (syntax) => syntax.get(1),
    verbatim_string_literal: (syntax) => literal(syntax.text.slice(2, -1)),
    character_literal: (syntax) => literal(syntax.text.slice(1, -1)),
    is_pattern_expression: (syntax) =>
      operation(/\bnot\b/.test(syntax.textOf(1)) ? '!=' : '==', syntax.items()),
    argument: (syntax) =>
      syntax.child(0)?.field === 'name' ? pair(syntax.get(0), syntax.get(-1)) : syntax.get(-1),
    declaration_expression: (syntax) => operation('out', [syntax.get('name')]),
    invocation_expression: (syntax) => call(syntax.get('function'), syntax.items('arguments')),
    object_creation_expression: (syntax) => construct(syntax.get('type'), syntax),
    implicit_object_creation_expression: (syntax) => construct(name('New'), syntax),
    element_access_expression: (syntax) => index(syntax.get('expression'), syntax.get('subscript')),
    property_declaration: (syntax) =>
      assign(syntax.get('name'), syntax.get('value'), true, syntax.textOf('type')),
    foreach_statement: (syntax) => common.loop(syntax.get('left'), syntax.get('right'), syntax.get('body')),
    switch_statement: (syntax) => common.choice(syntax.get('value'), syntax.child('body')?.children ?? []),
    switch_expression: (syntax) => common.choice(syntax.get(0), syntax.all('switch_expression_arm')),
  },
};
