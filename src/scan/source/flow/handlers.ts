import type { Language } from '../syntax/languages.js';
import type { NodeOf, Parameter } from '../syntax/node.js';
import type { Call } from './frame.js';
import { ARGUMENTS, type Closure, from, literalOf, UNKNOWN, type Value } from './value.js';

/** How each language's SDKs declare a tool, a resource or a prompt, and pass it its arguments. */
interface Convention {
  /** Methods that take the handler as an argument, or in a record. */
  registers: RegExp;
  decorators?: RegExp;
  /** Handlers that are known by their own shape or by their class. */
  isHandler?(node: NodeOf<'function'>, bases: string): boolean;
  argument(parameter: Parameter, position: number, node: NodeOf<'function'>): Value;
}

/** Types that hold no free text, and types that the SDK fills in itself. */
const NO_TEXT =
  /^(Optional\[|Annotated\[|list\[)*(u?int\d*|long|float|double|decimal|bool|Guid|UUID|Date|date|Literal)|pattern ?=|RegularExpression|AllowedValues|Depends|FromServices|ClaimsPrincipal|Context\b|^I[A-Z](?!Enumerable|List|ReadOnly)|Server\b|Client\b|Service\b|Token\b/;
const TEXT = /\b(str|string|Any|object|Path|\w*Ur[li]|dict|Dict|list|List)\b|^( = .*|keyword)?$/s;

/** A parameter that is one argument. One of a declared type is a record of them, or an enum. */
function ofType({ target, type: written }: Parameter): Value {
  // The words of a description say nothing of the type.
  const type = written.replace(/"[^"]*"|'[^']*'/g, '');
  if (target.kind !== 'name' || NO_TEXT.test(type)) return UNKNOWN;
  if (/^(ctx|context|server_context)$/.test(target.name)) return UNKNOWN;
  if (/^(arguments|args|kwargs|params)$/.test(target.name) && !/str(ing)?\b(?!,)/.test(type))
    return ARGUMENTS;
  return from(TEXT.test(type) ? 'argument' : 'arguments', target.name);
}

const MCP = /mcp/i;

const CONVENTIONS: Record<Language, Convention> = {
  javascript: {
    registers: /^(tool|prompt|resource|(register|add|define)(App)?(Tool|Prompt|Resource(Template)?))$/,
    decorators: /^(Tool|Prompt|ResourceTemplate)\(/,
    isHandler: (node, bases) => node.name === 'execute' && /Tool\b/.test(bases),
    argument: ({ target }, position, { parameters: [first] }) => {
      // A resource's handler gets the URI first, and then the variables of its template.
      const at = first?.target.kind === 'name' && /^_?uri$/.test(first.target.name) ? 1 : 0;
      const isContext = target.kind === 'name' && /^_?(extra|ctx|context)$/.test(target.name);
      return position === at && !isContext ? ARGUMENTS : UNKNOWN;
    },
  },
  python: {
    registers: /^(tool|add_tool|from_function)$/,
    decorators: /^([\w.]+\.)?(tool|resource|prompt|call_tool|get_prompt)\b/,
    argument: (parameter, position, { decorators }) => {
      if (!decorators.some((decorator) => /\.(call_tool|get_prompt)\b/.test(decorator)))
        return ofType(parameter);
      return position === 1 ? ARGUMENTS : UNKNOWN;
    },
  },
  go: {
    registers: /^(AddTool|RegisterTool|MustTool|NewTypedToolHandler|NewStructuredToolHandler)$/,
    isHandler: ({ parameters }) =>
      parameters.some(({ type }) => /\b(CallTool|GetPrompt)(Request|Params)/.test(type)),
    argument: ({ type }, position, { parameters }) => {
      const isRecord =
        position === parameters.length - 1 &&
        /^\*?([\w.]*[A-Z]|struct|map|\w+(Args|Params|Input)$)/.test(type);
      return /CallTool|GetPrompt/.test(type) || (isRecord && !/Context|Session/.test(type))
        ? ARGUMENTS
        : UNKNOWN;
    },
  },
  ruby: {
    registers: /^(define_tool|define_prompt|define|define_singleton_method)$/,
    isHandler: (node, bases) => /^(call|perform)$/.test(node.name) && /Tool\b/.test(bases),
    argument: ofType,
  },
  csharp: {
    registers: /^Create$/,
    decorators: /^McpServer(Tool|Prompt|Resource)\b/,
    argument: ofType,
  },
};

/** @param bases What the enclosing class extends. */
export function isDeclaredHandler({ file, node }: Closure, bases: string): boolean {
  const { decorators, isHandler } = CONVENTIONS[file.language];
  // Agent frameworks have a `tool` decorator too.
  const isMcp = (decorator: string): boolean => !/^tool/i.test(decorator) || file.mentions(MCP);
  return (
    node.decorators.some((decorator) => decorators?.test(decorator) && isMcp(decorator)) ||
    !!isHandler?.(node, bases)
  );
}

export function registersHandler({ file, callee, method, args }: Call): boolean {
  if (method === 'define_singleton_method' && literalOf(args[0]) !== 'call') return false;
  if (/^(Create|define)$/.test(method) && !/(Tool|Prompt)\.\w+$/.test(callee)) return false;
  return CONVENTIONS[file.language].registers.test(method);
}

/** The handler in a record that describes a tool: `{ name, inputSchema, handler }`. */
export function handlerIn(fields: ReadonlyMap<string, Value>): Closure | undefined {
  if (!fields.has('description') || !['inputSchema', 'parameters', 'schema'].some((key) => fields.has(key)))
    return undefined;
  return (fields.get('handler') ?? fields.get('execute'))?.closure;
}

export function argumentsOf({ file, node }: Closure): Value[] {
  return node.parameters.map((parameter, position) =>
    CONVENTIONS[file.language].argument(parameter, position, node),
  );
}

/** A function that a web framework calls for each request. */
export function isRequestHandler({ parameters: [first] }: NodeOf<'function'>): boolean {
  return first?.target.kind === 'name' && /^_?(req|request|c)$/.test(first.target.name);
}
