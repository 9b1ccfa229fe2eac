import { isObject, type JsonObject } from '../../../base/json.js';
import { MARKER, newMarker } from '../../markers.js';
import { resolveSchema, typeOf } from '../../sample-arguments.js';

/** In a step's arguments, stands for the handle. */
export const HANDLE = '{{handle}}';

export type Handle = string | number;

/** A tool call whose arguments may hold `{{handle}}` and `{{marker}}`. */
export interface Step {
  tool: string;
  arguments: JsonObject;
}

/** A dotted path in structuredContent or JSON text, or a pattern for prose whose first group is the handle. */
export type Locator = { field: string } | { pattern: string };

/** How to put a marker behind a handle, and read it back. */
export interface Flow {
  name?: string;
  create: Step;
  /** Where the result of `create` holds the handle. Without it, the audit looks. */
  handle?: Locator;
  /** Plants the marker, where `create` takes none. */
  write?: Step;
  read: Step;
  /** Changes to try as someone else. The owner's `read` then shows whether they worked. */
  mutate?: Step[];
}

/** A step's arguments, ready to send, and the markers that they hold. */
export function fillIn(
  { arguments: template }: Step,
  inputSchema: unknown,
  handle?: Handle,
): { arguments: JsonObject; markers: string[] } {
  const markers: string[] = [];
  const mark = (): string => markers[markers.push(newMarker()) - 1] ?? '';
  const fill = (value: unknown, part: unknown): unknown => {
    const schema = resolveSchema(part, inputSchema);
    if (value === HANDLE) return asType(handle, schema);
    if (typeof value === 'string')
      return value.replaceAll(MARKER, mark).replaceAll(HANDLE, () => String(handle));
    if (Array.isArray(value)) return value.map((item) => fill(item, schema.items));
    return isObject(value)
      ? Object.fromEntries(
          Object.entries(value).map(([key, item]) => [
            key,
            fill(item, (schema.properties as JsonObject | undefined)?.[key]),
          ]),
        )
      : value;
  };
  return { arguments: fill(template, inputSchema) as JsonObject, markers };
}

/** A handle may come as text and go back as a number, or the other way round. */
function asType(handle: Handle | undefined, schema: JsonObject): Handle | undefined {
  if (schema.type === undefined) return handle;
  return typeOf(schema) !== 'string' && /^\d{1,15}$/.test(String(handle)) ? Number(handle) : String(handle);
}

export function holds(args: JsonObject, placeholder: string): boolean {
  return JSON.stringify(args).includes(placeholder);
}

export function titleOf({ name, create, read }: Flow): string {
  return name ?? `${create.tool} → ${read.tool}`;
}
