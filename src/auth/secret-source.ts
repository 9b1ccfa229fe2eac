import { resolve } from 'node:path';
import { z } from 'zod';
import { BulwarkError } from '../base/errors.js';
import { readTextFile } from '../base/files.js';

/** A configuration file says where a secret is kept, and never holds one. */
export const secretSourceSchema = z.union(
  [z.strictObject({ env: z.string().min(1) }), z.strictObject({ file: z.string().min(1) })],
  { error: 'Write { env: NAME } or { file: PATH }, not the secret itself' },
);

export type SecretSource = z.infer<typeof secretSourceSchema>;

/** Surrounding white space is dropped. A relative path starts at `folder`. */
export async function readSecret(source: SecretSource, folder = '.'): Promise<string> {
  const text = 'env' in source ? process.env[source.env] : await readTextFile(resolve(folder, source.file));
  const secret = text?.trim();
  if (secret) return secret;
  throw new BulwarkError(
    'secret-missing',
    'env' in source ? `The environment variable ${source.env} is not set.` : `${source.file} is empty.`,
  );
}
