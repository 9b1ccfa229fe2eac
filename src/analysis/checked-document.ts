import type { z } from 'zod';
import { BulwarkError } from '../base/errors.js';
import { type ParsedDocument, type ParseOptions, parseDocument } from './documents/index.js';

const MAX_PROBLEMS = 20;

/**
 * Parses one of our own files and checks it against its schema. The error names the line of every
 * unknown key and wrong value, and never quotes a value, which may be a secret.
 *
 * @example const { value } = await parseChecked(path, await readTextFile(path), flowsSchema);
 */
export async function parseChecked<T>(
  file: string,
  text: string,
  schema: z.ZodType<T>,
  options?: ParseOptions,
): Promise<{ value: T; locate: ParsedDocument['locate'] }> {
  const { value, locate } = await parseDocument(file, text, options);
  if (value === undefined) throw new BulwarkError('document-invalid', `${file} is empty.`);
  const checked = schema.safeParse(value, {
    error: (issue) => {
      if (issue.input === undefined) return 'this is required';
      const isQuoted =
        issue.code === 'invalid_value' && issue.values.some((value) => String(value) === issue.input);
      return isQuoted ? 'write it without quotes' : undefined;
    },
  });
  if (checked.success) return { value: checked.data, locate };
  const problems = checked.error.issues
    .flatMap((issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => ({
            ...locate([...issue.path, key], 'key'),
            path: [...issue.path, key],
            reason: 'unknown key',
          }))
        : {
            ...locate(issue.path),
            path: issue.path,
            reason: issue.message.replace(/^Invalid (input|option): /, ''),
          },
    )
    .sort((a, b) => a.line - b.line || a.column - b.column)
    .map(
      ({ line, column, path, reason }) =>
        `${file}, line ${line}, column ${column}: ${path.length > 0 ? `${path.join('.')}: ` : ''}${reason}.`,
    );
  throw new BulwarkError('document-invalid', problems.slice(0, MAX_PROBLEMS).join('\n'));
}
