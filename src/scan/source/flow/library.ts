import type { Call } from './frame.js';
import { hazardsOfNeedle, testing } from './guards.js';
import { CARRIED_TOKEN, COUNTER, originOfField, ownerBy, predictableBy, TOKEN_KEY } from './origins.js';
import {
  ARGUMENTS,
  afterTests,
  amend,
  concat,
  from,
  has,
  isTracked,
  listOf,
  literalOf,
  madeOf,
  OPAQUE,
  oneOf,
  text,
  UNKNOWN,
  type Value,
} from './value.js';

const names = (list: string): RegExp => new RegExp(`^(${list.trim().split(/\s+/).join('|')})$`, 'i');

/** They give back their receiver or first argument in another form that is no safer. */
const KEEPS = names(`
  str string to_?s(tring|tr)? getstring as_posix fspath dup freeze copy dedent text promisify
  [lr]?strip chomp squish trim\\w* (to)?(lower|upper)(case|invariant)? downcase upcase remove(prefix|suffix) delete_prefix
  slice substr(ing)? split\\w* fields cut\\w* first last pop shift at filter select list sorted to_?(a|array|list)
  encode decode unquote decodeuri(component)? normalize normpath abs(path|olute)? realpath(sync)? clean(path)?
  expand_?(user|path|vars) evalsymlinks getfullpath dir(name)? relative_to with_suffix fileurltopath
  url uri urlparse urlsplit parse(requesturi)? hostname host geturl`);
/** They keep a predictable value predictable, and make an argument harmless. */
const DERIVES = names(
  'int next floor round itoa format\\w+ md5 sha\\d+ update btoa from hex hexdigest encodetostring must',
);
const JOINS = names('join joinpath combine resolve path pathname');
const FORMATS = names('format sprintf');
const REPLACES = names('replace(all)? g?sub tr');
const GETS = names('get fetch dig header get_header getvalues? getproperty trygetvalue');
const WITH_DEFAULT = /(getenv|environ\.get|ENV\.fetch|flag\.String)$/;
const YIELDS_TEXT = /^(?!.*(int|bool|float|number|double))/i;

export function format(template: Value, args: readonly Value[]): Value {
  const pattern = literalOf(template);
  if (pattern === undefined) return concat([template, ...args]);
  let next = 0;
  const parts = pattern.split(/(%[-+#\d.]*[a-z]|\{\w*\})/i).map((part, position) => {
    if (position % 2 === 0) return text(part);
    const value = args[/^\{\d/.test(part) ? Number(part.slice(1, -1)) : next++] ?? UNKNOWN;
    return /^%[^sv]*$/.test(part) && has(value, 'argument') ? UNKNOWN : value;
  });
  return concat(parts);
}

function join({ receiver, args, isMethod, file }: Call): Value {
  if (receiver.items) return madeOf(receiver.pieces);
  // Python has the separator for a receiver.
  const isFunction = !isMethod || (file.language === 'python' && /^\W*$/.test(literalOf(receiver) ?? 'x'));
  const separator = literalOf(args[0])?.trim();
  if (!isFunction && (args.length === 0 || separator === '' || separator === ','))
    return madeOf(receiver.pieces);
  return concat(isFunction ? args : [receiver, ...args], '/');
}

function replace({ receiver, args, callee }: Call): Value {
  // `re.sub(pattern, new, text)`, `strings.Replace(text, old, new)` and `Regex.Replace(text, pattern, new)`.
  const [subject = UNKNOWN, needle] =
    callee === 're.sub' ? [args[2], args[0]] : /^(strings|Regex)\./.test(callee) ? args : [receiver, ...args];
  return afterTests(madeOf(subject.pieces), testing([subject], hazardsOfNeedle(literalOf(needle))));
}

/** A field of a record, or of the arguments, that a call names in a string. */
function fieldOf({ receiver, args, method }: Call): Value | undefined {
  const key = args.map(literalOf).find((literal) => literal !== undefined);
  const all = [receiver, ...args].find((value) => has(value, 'arguments'));
  if (all && !YIELDS_TEXT.test(method)) return UNKNOWN;
  if (all && key === undefined)
    return /[aA]rg(um|s)|[pP]ars|[vV]alid|dict|dump|symboli|_keys|^[A-Z]/.test(method)
      ? ARGUMENTS
      : undefined;
  if (key === undefined) return undefined;
  if (all && /get|pars|param|arg|require|option|fetch|dig|pop/i.test(method)) return originOfField(all, key);
  return GETS.test(method) ? (receiver.fields?.get(key) ?? originOfField(receiver, key)) : undefined;
}

/**
 * What a function outside the project returns. One that is not listed here ends the trail: it may
 * well be an escape or a check, and a missed flaw costs less than a false alarm.
 */
export function resultOf(call: Call): Value {
  const { callee, method, receiver, args, options, isMethod } = call;
  const [first = UNKNOWN] = args;
  const known = predictableBy(callee) ?? fieldOf(call);
  if (known) return known;
  if (method === 'GetTokenAsync') return from('token');
  if (WITH_DEFAULT.test(callee)) return oneOf([UNKNOWN, ...args.slice(1, 2)]);
  // A shell still expands `$(…)` inside the double quotes of JSON.
  if (/^(JSON\.stringify|json\.dumps)$/.test(callee) && has(first, 'argument') && !first.items)
    return afterTests(concat([text('"'), first, text('"')]), testing([first], ['path', 'query', 'url']));
  // Go drops each `..` that would climb out of a path with a leading slash.
  if (method === 'Clean' && first.pieces[0] === '/') return afterTests(first, testing([first], ['path']));
  if (method === 'Value' && TOKEN_KEY.test(first.ref ?? literalOf(first) ?? '')) return CARRIED_TOKEN;
  if (JOINS.test(method)) return join(call);
  if (REPLACES.test(method)) return replace(call);
  if (method === 'urljoin') return madeOf(args[1]?.pieces ?? UNKNOWN.pieces);
  if (/^(Sprint|Concat)$/.test(method)) return concat(args);
  if (/^(Rel|relative|relpath|GetRelativePath)$/.test(method)) return madeOf(oneOf(args).pieces);
  if (/^FindFirst(Value)?$/.test(method)) return from('owner');
  if (/^(cwd|getcwd|Getwd|pwd|GetCurrentDirectory)$/.test(method)) return text('.');
  if (method === 'JoinHostPort') return concat(args, ':');
  if (/^(append|concat)$/.test(method))
    return listOf(
      (callee === 'append' ? args : [receiver, ...args]).flatMap((value) => value.items ?? value),
    );
  if (FORMATS.test(method) && !has(receiver, 'predictable')) {
    return isMethod ? format(receiver, [...args, ...options.values()]) : format(first, args.slice(1));
  }
  if (has(receiver, 'predictable')) return madeOf(receiver.pieces);
  if (
    /^(len|size|length|count|Add|increment)$/.test(method) &&
    (receiver.shared || first.shared) &&
    !isTracked(first)
  )
    return method === 'Add' && literalOf(first) !== '1' ? OPAQUE : COUNTER;
  if (DERIVES.test(method) && has(first, 'predictable')) return madeOf(first.pieces);
  if (KEEPS.test(method)) {
    const subject = isMethod ? receiver : first;
    return amend(madeOf(subject.pieces), {
      items: subject.items,
      ref: method === 'promisify' ? subject.ref : undefined,
    });
  }
  // A constructor keeps what it is given by name, and its other arguments as items.
  if (/^[A-Z]/.test(method))
    return amend(ownerBy(method) ?? OPAQUE, { fields: options, items: args.length > 0 ? args : undefined });
  return ownerBy(method.replace(/^get_?/i, '')) ?? OPAQUE;
}
