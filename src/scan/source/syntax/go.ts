import * as common from './common.js';
import { assign, block, call, func, imported, index, list, member, type Node, name, pair } from './node.js';
import type { Adapter, Lowering, Syntax } from './syntax.js';

const { each } = common;

const lowerFunction: Lowering = (syntax) => {
  const parameters = (syntax.child('parameters')?.children ?? []).flatMap((group) => {
    const names = group.all('name').map((one) => one.lower());
    return (names.length > 0 ? names : [name('_')]).map((target) => ({ target, type: group.textOf('type') }));
  });
  return func(syntax.textOf('name'), parameters, syntax.get('body'));
};

function oneOrList(items: Node[]): Node {
  return items.length === 1 && items[0] ? items[0] : list(items);
}

const lowerDeclaration: Lowering = (syntax) => {
  const targets = oneOrList(syntax.all('name').map((one) => one.lower()));
  return assign(targets, syntax.get('value'), true, syntax.textOf('type'));
};

const lowerImport: Lowering = (syntax) => {
  const module = syntax
    .textOf('path')
    .slice(1, -1)
    .replace(/\/v\d+$/, '');
  return imported(syntax.textOf('name') || module.slice(module.lastIndexOf('/') + 1), module);
};

/** The statement before the condition of an `if` or a `switch`. */
function afterInitializer(syntax: Syntax, statement: Node): Node {
  return block([syntax.get('initializer'), statement]);
}

export const GO: Adapter = {
  opaque: new Set(['interface_type', 'type_arguments', 'type_parameter_list']),
  // Since Go 1.26, `new` takes a value too.
  gaps: [[/\bnew(?=\()/g, '_']],
  lowerings: {
    ...each('identifier package_identifier type_identifier', common.asName),
    ...each('int_literal float_literal true false nil', common.asConstant),
    ...each('interpreted_string_literal raw_string_literal', common.asString),
    ...each('interpreted_string_literal_content raw_string_literal_content', common.asText),
    ...each('assignment_statement short_var_declaration', common.asAssignment),
    ...each('function_declaration method_declaration func_literal', lowerFunction),
    ...each('var_spec const_spec field_declaration', lowerDeclaration),
    ...each('selector_expression qualified_type', (syntax) => member(syntax.get(0), syntax.textOf(1))),
    ...each('type_assertion_expression generic_type slice_expression', common.firstChild),
    ...each('communication_case type_case', common.asOptional),
    escape_sequence: common.asEscape,
    binary_expression: common.asOperation,
    literal_value: common.asList,
    return_statement: common.asReturn,
    continue_statement: common.asThrow,
    import_spec: lowerImport,
    expression_list: (syntax) => oneOrList(syntax.items()),
    keyed_element: (syntax) => pair(syntax.get(0), syntax.get(1)),
    index_expression: (syntax) => index(syntax.get('operand'), syntax.get('index')),
    call_expression: (syntax) => call(syntax.get('function'), syntax.items('arguments')),
    inc_statement: (syntax) => common.increment(syntax.get(0)),
    if_statement: (syntax) => afterInitializer(syntax, common.asIf(syntax)),
    range_clause: (syntax) => common.loop(syntax.get('left'), syntax.get('right'), block()),
    for_statement: common.asOptional,
    // The grammar reads a generic call with one argument as a conversion.
    type_conversion_expression: (syntax) =>
      syntax.child('generic_type')
        ? call(syntax.get('type'), [syntax.get('operand')])
        : syntax.get('operand'),
    expression_switch_statement: (syntax) => {
      const cases = syntax.children.filter(({ type }) => type.endsWith('_case'));
      return afterInitializer(syntax, common.choice(syntax.get('value'), cases));
    },
    composite_literal: (syntax) =>
      /^(slice|array|map)_type$/.test(syntax.child('type')?.type ?? '')
        ? syntax.get('body')
        : call(syntax.get('type'), syntax.items('body')),
  },
};
