import * as common from './common.js';
import {
  assign,
  block,
  call,
  classOf,
  func,
  imported,
  index,
  list,
  member,
  type Node,
  name,
  pair,
} from './node.js';
import type { Adapter, Lowering, Syntax } from './syntax.js';

const { each } = common;

function lowerFunction(syntax: Syntax, decorators: string[] = []): Node {
  const parameters = (syntax.child('parameters')?.children ?? syntax.all('parameter')).map((parameter) => ({
    target: (parameter.child('pattern') ?? parameter).lower(),
    type: parameter.textOf('type').replace(/^:\s*/, ''),
  }));
  return func(syntax.textOf('name'), parameters, syntax.get('body'), decorators);
}

const lowerImport: Lowering = (syntax) => {
  const module = syntax.textOf('source').slice(1, -1);
  const names = (syntax.child('import_clause')?.children ?? []).flatMap((clause) => {
    if (clause.type !== 'named_imports') return imported(clause.textOf(0) || clause.text, module);
    return clause.children.map((one) => imported(one.textOf(-1), module, one.textOf(0)));
  });
  return block(names);
};

const lowerCall: Lowering = (syntax) => {
  const [callee, args] = [syntax.get(0), syntax.items('arguments')];
  const module = args[0];
  if (/^(require|import)$/.test(syntax.textOf(0)) && module?.kind === 'literal')
    return { start: 0, end: 0, kind: 'import', module: module.text, name: undefined };
  // A tag gets the parts of its template apart, as a prepared statement does.
  const tagged = syntax.child('arguments')?.type === 'template_string';
  return call(tagged ? member(callee, 'tag') : callee, args);
};

/** Decorators are siblings that come before their method. */
const lowerClassBody: Lowering = (syntax) => {
  let decorators: string[] = [];
  const members = syntax.children.flatMap((child) => {
    if (child.type === 'decorator') {
      decorators.push(child.text.slice(1));
      return [];
    }
    const node = child.lower();
    if (node.kind === 'function') node.decorators = decorators;
    decorators = [];
    return node;
  });
  return block(members);
};

const shorthand: Lowering = (syntax) => pair(name(syntax.text), name(syntax.text));

/** TypeScript and TSX. JavaScript is parsed as TSX. */
export const JAVASCRIPT: Adapter = {
  opaque: new Set([
    'type_annotation',
    'type_arguments',
    'type_parameters',
    'interface_declaration',
    'type_alias_declaration',
    'ambient_declaration',
    'regex',
  ]),
  gaps: [
    [/\bimport\(['"][^'"\n]+['"]\)(?=\.[A-Z]|>)/g, '_'],
    [/(?<=\bexport )type(?= \*)/g, ''],
    [/\b(abstract(?=\??:)|using(?=\??[:,)}]| \?))/g, '_'],
    // In JSX text and attributes.
    [/(?<=[\w,] )&(?= [\w\n])|(?<=\w)&(?=\w+[=\s<])/g, '|'],
  ],
  lowerings: {
    ...each('identifier property_identifier private_property_identifier', common.asName),
    ...each('number true false null undefined regex', common.asConstant),
    ...each('string template_string', common.asString),
    ...each('array array_pattern object_pattern', common.asList),
    ...each('binary_expression unary_expression', common.asOperation),
    ...each('assignment_expression augmented_assignment_expression', common.asAssignment),
    ...each('if_statement ternary_expression', common.asIf),
    ...each('throw_statement continue_statement', common.asThrow),
    ...each('catch_clause for_statement while_statement', common.asOptional),
    ...each(
      'as_expression satisfies_expression assignment_pattern object_assignment_pattern',
      common.firstChild,
    ),
    ...each('call_expression new_expression', lowerCall),
    ...each('shorthand_property_identifier shorthand_property_identifier_pattern', shorthand),
    ...each('pair pair_pattern', (syntax) => pair(syntax.get('key'), syntax.get('value'))),
    ...each('function_declaration function_expression arrow_function method_definition', lowerFunction),
    ...each('generator_function_declaration generator_function', lowerFunction),
    ...each('class class_declaration abstract_class_declaration', (syntax) =>
      classOf(syntax.textOf('name'), syntax.textOf('class_heritage'), syntax.get('body')),
    ),
    ...each('variable_declarator public_field_definition', (syntax) =>
      assign(syntax.get('name'), syntax.get('value'), true),
    ),
    this: common.asThis,
    string_fragment: common.asText,
    escape_sequence: common.asEscape,
    return_statement: common.asReturn,
    import_statement: lowerImport,
    class_body: lowerClassBody,
    object: (syntax) =>
      list(syntax.items().map((item) => (item.kind === 'function' ? pair(name(item.name), item) : item))),
    member_expression: (syntax) => member(syntax.get('object'), syntax.textOf('property')),
    subscript_expression: (syntax) => index(syntax.get('object'), syntax.get('index')),
    update_expression: (syntax) => common.increment(syntax.get(0)),
    for_in_statement: (syntax) => common.loop(syntax.get('left'), syntax.get('right'), syntax.get('body')),
    switch_statement: (syntax) => common.choice(syntax.get('value'), syntax.child('body')?.children ?? []),
  },
};
