import type { Node } from '../syntax/node.js';
import type { Frame } from './frame.js';
import { ARGUMENTS, amend, from, has, literalOf, madeOf, OPAQUE, originsOf, type Value } from './value.js';

/** Matched against the `ref` of what is read or called. */
const PREDICTABLE: [ref: RegExp, label: string][] = [
  [/^(Date(\.now)?|performance\.now|process\.hrtime(\.bigint)?)$/, 'the clock'],
  [/^(time\.(time|monotonic|perf_counter)(_ns)?|(datetime\.)+(utc)?now)$/, 'the clock'],
  [
    /^(time\.Now|Time\.(now|current)|(System\.)?DateTime(Offset)?\.(Utc)?Now|Environment\.TickCount(64)?)$/,
    'the clock',
  ],
  [/^uuid[./](v[16]|uuid[16])$|\/uuid\.(NewUUID|NewV[16])$|UUID\.timestamp_create$/, 'a time-based UUID'],
  [
    /^(Math\.random|random\.(random|rand(int|range|bytes)|getrandbits|choices?|sample))$/,
    'a non-cryptographic generator',
  ],
  [
    /^(math\/rand\.\w+|rand|Random\.(rand|hex)|(System\.)?Random(\(\)|\.Shared)\.(Next\w*|rand))$/,
    'a non-cryptographic generator',
  ],
  [/^(itertools\.count|sync\/atomic\.Add\w+|Interlocked\.Increment)$/, 'a counter'],
];

export const COUNTER = from('predictable', 'a counter');

/** Notes the expression that last built a predictable value, which is the one to change. */
export function builtAt(value: Value, { file, within }: Frame, node: Node): Value {
  if (node.end === 0 || !has(value, 'predictable')) return value;
  const [{ built: earlier } = {}] = originsOf(value, 'predictable');
  // Turning it into text builds nothing.
  if (earlier?.within.kind === 'function' && value.pieces.length === 1) return value;
  const built = { file, node, within };
  const pieces = value.pieces.map((piece) =>
    typeof piece !== 'string' && piece.kind === 'predictable' ? { ...piece, built } : piece,
  );
  return amend(value, { pieces });
}

export function predictableBy(ref: string): Value | undefined {
  const label = PREDICTABLE.find(([pattern]) => pattern.test(ref))?.[1];
  return label ? from('predictable', label) : undefined;
}

const INCOMING_HEADERS =
  /(^|\.)(r|c|_?req|request|requestinfo|ctx|extra|\w*context|env|scope)\b(?!\(\)\.head).*(header|env|^req|^request)|get_http_(headers|request)|^(req|request|env)$/i;
const ACCESS_TOKEN = /(authInfo|req\.auth|get_access_token\(\)|access_token)\.token$/;
/** The key under which a request's context may carry the token to a tool. */
export const TOKEN_KEY = /token|bearer|authorization|auth_?(key|header)/i;
export const CARRIED_TOKEN = from('token', 'context');
const OWNER =
  /^(sub|subject|(user|owner|tenant|principal|client)_?id|owner|principal|(current_?)?user(name)?)$/i;

/** Whether a name says that its value is the caller's identity. */
export function ownerBy(name: string): Value | undefined {
  return OWNER.test(name) ? from('owner', name) : undefined;
}

/** Parts of a request or of a parse result that still hold all the arguments. */
const WRAPPERS = /^(params|arguments|data)$/i;
/** Parts of a request, and of a string or an enum, that are not the caller's text. */
const NOT_TEXT = /^(length|size|Length|Count|Session|Extra|Header|Meta|success|error)$/;

/** The origin of `object.key`, `object[key]` or `object.get(key)`, where that tells one. */
export function originOfField(object: Value, key: string): Value | undefined {
  const ref = object.ref ?? '';
  if (/^(http_)?mcp[-_]session[-_]id$/i.test(key)) return from('session');
  if (/^(http_)?authorization$/i.test(key) && INCOMING_HEADERS.test(ref)) return from('token');
  if (key === 'token' && ACCESS_TOKEN.test(`${ref}.token`)) return from('token');
  if (ref.endsWith('server_context') && TOKEN_KEY.test(key)) return CARRIED_TOKEN;
  if (/^arguments$/i.test(key) && /params$/i.test(ref)) return ARGUMENTS;
  if (/^(length|size|Count)$/.test(key) && object.shared && !literalOf(object)) return COUNTER;
  if (NOT_TEXT.test(key)) return undefined;
  if (has(object, 'arguments')) {
    const [{ label } = { label: '' }] = originsOf(object, 'arguments');
    if (label) return /^(value|name)$/.test(key) ? undefined : from('argument', key);
    return WRAPPERS.test(key) ? ARGUMENTS : from('argument', key);
  }
  const [argument] = originsOf(object, 'argument');
  // The parts of a parsed URL or path stand for the whole of it.
  if (
    argument &&
    /^(href|host(name)?|Host|netloc|parents?|AbsoluteUri|FullName)$/.test(key) &&
    /(url|uri|parse|split|path|resolve)\(\)$/i.test(ref)
  )
    return madeOf(object.pieces);
  if (argument && object.pieces.length === 1) {
    if (/^(name|stem|suffix)$/.test(key) && /Path|resolve/.test(ref)) return undefined;
    return madeOf([{ ...argument, label: `${argument.label}.${key}`.slice(0, 200) }]);
  }
  if (has(object, 'predictable')) return madeOf(object.pieces);
  if (/^(Utc)?Now$|^TickCount/.test(key)) return predictableBy(`${ref}.${key}`);
  if (/^(Value|Identity|Name|id|I[dD]|email)$/.test(key) && has(object, 'owner')) return from('owner');
  return ownerBy(key) ?? (has(object, 'opaque') ? OPAQUE : undefined);
}
