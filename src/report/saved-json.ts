import type { z } from 'zod';
import { BulwarkError } from '../base/errors.js';
import { readTextFile } from '../base/files.js';
import { isObject, tryParseJson } from '../base/json.js';

const MAX_BYTES = 256 * 1024 * 1024;

/**
 * Reads a JSON file that mcp-bulwark wrote, whose format is named by `schemaVersion`.
 *
 * @param kind What it should be, with its article: "a JSON report".
 */
export async function readSavedJson<T>(
  path: string,
  schema: z.ZodType<T>,
  kind: string,
  nextStep: string,
): Promise<T> {
  const refuse = (reason: string): BulwarkError =>
    new BulwarkError('saved-file-invalid', `${path} is not ${kind} of mcp-bulwark: ${reason}.`, { nextStep });
  const text = await readTextFile(path, MAX_BYTES);
  const value = tryParseJson(text);
  if (value === undefined) throw refuse(text.trim() ? 'it is not JSON, or is cut short' : 'it is empty');
  if (!isObject(value) || typeof value.schemaVersion !== 'number') throw refuse('it has no schemaVersion');
  if (value.schemaVersion > 1) {
    throw new BulwarkError('saved-file-newer', `${path} has format version ${value.schemaVersion}.`, {
      nextStep: 'Upgrade mcp-bulwark: this release reads version 1.',
    });
  }
  const { data, error } = schema.safeParse(value);
  const [issue] = error?.issues ?? [];
  if (data === undefined) throw refuse(`${issue?.path.join('.')}: ${issue?.message}`);
  return data;
}
