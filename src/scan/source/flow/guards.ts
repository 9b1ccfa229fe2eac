import type { Call } from './frame.js';
import {
  HAZARDS,
  type Hazard,
  has,
  literalOf,
  originsOf,
  outlineOf,
  type Test,
  type Value,
} from './value.js';

/** Tests of every argument in some values. */
export function testing(values: readonly Value[], hazards: readonly Hazard[], more?: Partial<Test>): Test[] {
  if (hazards.length === 0 || !values.some((value) => has(value, 'argument'))) return [];
  const labels = values.flatMap((value) => originsOf(value, 'argument').map(({ label }) => label));
  return [...new Set(labels)].map((argument) => ({ argument, hazards, ...more }));
}

/** What looking for, or removing, this text protects from. Text that is not in the source may be anything. */
export function hazardsOfNeedle(needle: string | undefined): readonly Hazard[] {
  if (needle === undefined || /\[\^|\\W/.test(needle)) return HAZARDS;
  const hazards: Hazard[] = [];
  if (/\.\\?\.|^\/?\[?\\*\//.test(needle.replace(/^\/(.+)\/\w*$/s, '$1'))) hazards.push('path');
  if (/[;&|`$']/.test(needle)) hazards.push('shell');
  if (/['"`;\]]|select|drop/i.test(needle)) hazards.push('query');
  if (/localhost|127\.|\w\.\w+\/?$/.test(needle)) hazards.push('url');
  return hazards;
}

const VALIDATOR =
  /valid|saniti[sz]|safe(?!_?parse)|allow|permit|escape|quote|confine|within|inside|secure|blocked|forbid/i;
/** Too common to trust in a function that can be read instead. */
const PERHAPS_VALIDATOR = /^_?(check|assert|verify|ensure|guard)(?!_?(out|call|dir|status))/i;

/** What a function protects from, judged by its name. */
function hazardsOfName(name: string, readable: boolean): readonly Hazard[] {
  if (!VALIDATOR.test(name) && (readable || !PERHAPS_VALIDATOR.test(name))) return [];
  if (/path|file|dir/i.test(name)) return ['path'];
  return /ur[li]/i.test(name) ? ['url'] : HAZARDS;
}

const ID = /(^|[_.])(id|key)$|[a-z](Id|ID|Key)$/;
const LOOKUP = /^_?(get|fetch|find|lookup|retrieve|download|item|load)/i;

/**
 * What a call is taken to check: by its name, or because it looks an id up in another service,
 * which refuses one that is a path.
 */
export function testsAssumed({ args, options, method, isMethod }: Call, isReadable: boolean): Test[] {
  const given = [...args, ...options.values()];
  const looksUp = isMethod && !isReadable && LOOKUP.test(method);
  const ids = testing(looksUp ? given : [], ['path']).filter(({ argument }) => ID.test(argument));
  return [...ids, ...testing(given, hazardsOfName(method, isReadable))];
}

const MATCHES =
  /^(test|(full|is)?match(es|string)?|search|is_?(alnum|alpha|digit|numeric|identifier|ip)|parseip|ip_address)$/;
const CONTAINS = /^(includes?|contains(key|any)?|has(_key)?|key|member|indexof|exclude)$/;
const CONFINES = /^(is_relative_to|relative_to|commonpath|islocal|isbaseof)$/;
const SEPARATOR = /\bsep\b|Separator|\+ *['"]\/['"]|[}]\/['"`]/i;

function membership(haystack: Value, needle: Value): Test[] {
  // A named needle is a root or an entry of a list, whatever its text.
  const hazards = hazardsOfNeedle(needle.ref ? undefined : literalOf(needle));
  return [...testsOfLookup(haystack, needle), ...testing([haystack], hazards)];
}

/** Finding an argument in a table shows that it is an allowed value, unless the table is a cache. */
export function testsOfLookup(table: Value, key: Value): Test[] {
  return /cache|seen|visited/i.test(table.ref ?? '') ? [] : testing([key], HAZARDS);
}

function prefix(call: Call, subject: Value, start: Value): Test[] {
  if (start.items && !start.fields) return start.items.flatMap((item) => prefix(call, subject, item));
  const known = literalOf(start);
  if (known !== undefined && !/^\/\w/.test(known))
    return testing([subject], known === '/' ? [] : hazardsOfNeedle(known));
  const loose = !/[/\\]$/.test(outlineOf(start.pieces)) && !call.file.mentions(SEPARATOR);
  return [
    ...testing([subject], ['query', 'url', 'shell']),
    ...testing([subject], ['path'], { loosePrefix: loose ? call : undefined }),
  ];
}

/** The checks that a library call makes. They count only if a branch depends on the result. */
export function testsOfCall(call: Call): Test[] {
  const method = call.method.toLowerCase().replace(/\?$/, '');
  // Go has functions where the others have methods.
  const operands = call.isMethod ? [call.receiver, ...call.args] : call.args;
  if (!operands.some((operand) => has(operand, 'argument'))) return [];
  const [subject, other] = operands;
  if (MATCHES.test(method) || (method === 'exec' && call.isMethod)) return testing(operands, HAZARDS);
  if (CONFINES.test(method)) return testing(operands, ['path']);
  if (!subject || !other) return [];
  if (method === 'get' && call.isMethod && subject.shared && !subject.ref?.endsWith(')'))
    return testsOfLookup(subject, other);
  if (CONTAINS.test(method)) return membership(subject, other);
  if (/^(starts?_?with|hasprefix)$/.test(method)) return prefix(call, subject, other);
  if (/^(equals|equalfold)$/.test(method)) return testsOfOperation('==', [subject, other]);
  if (/^(endswith|hassuffix|end_with)$/.test(method)) return testing([subject], ['url']);
  return /^all$/.test(method) ? testing([subject], HAZARDS) : [];
}

const NOTHING = /^(null|nil|None|undefined|true|false|True|False|\d+|)$/;

export function testsOfOperation(operator: string, operands: readonly Value[]): Test[] {
  const [left, right] = operands;
  if (operator === 'case') return testing(operands, HAZARDS);
  if (!left || !right) return [];
  if (/^(not )?in$/.test(operator)) return membership(right, left);
  if (/^[=!]~$/.test(operator)) return testing(operands, HAZARDS);
  if (!/^[=!]==?$/.test(operator)) return [];
  if (operands.some((operand) => NOTHING.test(literalOf(operand) ?? 'x'))) return [];
  // A part of the value, such as a URL's scheme, has its own label and so clears nothing.
  return testing(operands, HAZARDS, { onlyIfTrue: operator.startsWith('=') });
}
