import { isObject } from '../../base/json.js';
import { ERROR_CODE } from '../../protocol/jsonrpc.js';
import type { Definition } from '../../protocol/listing.js';
import { decodeMirrored, encodeMirrored } from '../../protocol/mirrored-headers.js';
import type { Control } from '../pipeline/control.js';
import { invalid } from '../pipeline/refusal.js';

type Mirror = [header: string, path: string[]];

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const known = new WeakMap<Definition, Mirror[]>();

function mirrorsIn(schema: unknown, path: string[]): Mirror[] {
  if (!isObject(schema)) return [];
  const name = schema['x-mcp-header'];
  if (typeof name === 'string' && TOKEN.test(name)) return [[`mcp-param-${name.toLowerCase()}`, path]];
  const properties = isObject(schema.properties) ? Object.entries(schema.properties) : [];
  return properties.flatMap(([key, property]) => mirrorsIn(property, [...path, key]));
}

function agrees(header: string | undefined, value: unknown): boolean {
  if (value === undefined || value === null || header === undefined) return (value ?? undefined) === header;
  const text = decodeMirrored(header);
  return typeof value === 'number' ? text.trim() !== '' && Number(text) === value : text === String(value);
}

/**
 * Holds `Mcp-Param-*` headers to the arguments that they mirror, or writes them for a client that has
 * no headers (Streamable HTTP, Custom Headers from Tool Parameters).
 */
export const mirroredArguments: Control = {
  fromClient({ tool, era, params }, { caller }) {
    if (!tool || era !== 'modern') return undefined;
    let mirrors = known.get(tool);
    if (!mirrors) {
      mirrors = mirrorsIn(tool.inputSchema, []);
      known.set(tool, mirrors);
    }
    for (const [header, path] of mirrors) {
      const value = path.reduce(
        (parent, key) => (isObject(parent) ? parent[key] : undefined),
        params.arguments,
      );
      if (agrees(caller.headers[header], value)) continue;
      if (caller.mirrors)
        return invalid('header-mismatch', `${header} does not match the body`, ERROR_CODE.headerMismatch);
      caller.headers = { ...caller.headers, [header]: encodeMirrored(String(value)) };
    }
    return undefined;
  },
};
