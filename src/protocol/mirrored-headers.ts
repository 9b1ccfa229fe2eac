import { isObject, type JsonObject } from '../base/json.js';

const NAME_PARAMS = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
]);

const WRAPPED = /^=\?base64\?(.*)\?=$/;
const PLAIN = /^[\x21-\x7e](?:[\x20-\x7e]*[\x21-\x7e])?$/;

/** The value of the body that `Mcp-Name` mirrors in revision 2026-07-28, if the method has one. */
export function mirroredName(method: string, params: JsonObject | undefined): string | undefined {
  const key = method.startsWith('tasks/') ? 'taskId' : NAME_PARAMS.get(method);
  const value = key && params?.[key];
  return typeof value === 'string' ? value : undefined;
}

/** Wraps a value that a header cannot carry as it is (Streamable HTTP, Value Encoding). */
export function encodeMirrored(value: string): string {
  return PLAIN.test(value) && !WRAPPED.test(value)
    ? value
    : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}

export function decodeMirrored(header: string): string {
  const encoded = WRAPPED.exec(header)?.[1];
  return encoded === undefined ? header : Buffer.from(encoded, 'base64').toString();
}

/** What a header's name may consist of (RFC 9110 section 5.1). */
export const HEADER_TOKEN = /^[!#$%&'*+.^_`|~\w-]+$/;

/** The `Mcp-Param-*` headers for a call: one for each argument whose schema has `x-mcp-header`. */
export function parameterHeaders(schema: unknown, value: unknown): Record<string, string> {
  if (!isObject(schema) || value === undefined || value === null) return {};
  const { properties, 'x-mcp-header': name } = schema;
  if (isObject(value)) {
    if (!isObject(properties)) return {};
    return Object.assign(
      {},
      ...Object.keys(value).map((key) => parameterHeaders(properties[key], value[key])),
    );
  }
  const mirrors = typeof name === 'string' && HEADER_TOKEN.test(name) && !Array.isArray(value);
  return mirrors ? { [`mcp-param-${name.toLowerCase()}`]: encodeMirrored(String(value)) } : {};
}
