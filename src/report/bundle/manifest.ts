import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { reportSchema } from '../schema.js';
import { MANIFEST_FILE } from './files.js';

const hashedFile = z
  .object({
    // Whoever verifies a bundle must not be led to read outside the folder that they named.
    path: z
      .string()
      .regex(/^(?![/\\]|(?:[\s\S]*[/\\])?\.\.(?:[/\\]|$))[\s\S]+$/, 'must stay inside its folder'),
    sha256: z.string().regex(/^[0-9a-f]{64}$/),
  })
  .meta({ id: 'file' });

const source = z.object({
  commit: z.string().optional(),
  dirty: z.boolean().optional().describe('The folder differed from the commit, or had untracked files.'),
  files: z.array(hashedFile),
});

export const manifestSchema = reportSchema
  .pick({ schemaVersion: true, tool: true, command: true, startedAt: true })
  .extend({
    runtime: z.object({ node: z.string(), openssl: z.string(), platform: z.string(), arch: z.string() }),
    targets: reportSchema.shape.servers,
    source: source.optional().describe('The folder that --bundle-source named, as it was before the run.'),
    files: z.array(hashedFile).describe('The other files of the bundle.'),
  })
  .meta({ title: 'mcp-bulwark bundle manifest' });

export type Manifest = z.infer<typeof manifestSchema>;
export type HashedFile = z.infer<typeof hashedFile>;
export type Source = z.infer<typeof source>;

export function digestLine(digest: string): string {
  return `${digest}  ${MANIFEST_FILE}\n`;
}

/** `undefined` where there is no ordinary file: a pipe or a device would never end. */
export async function hashFile(path: string): Promise<string | undefined> {
  if (!(await stat(path).catch(() => undefined))?.isFile()) return undefined;
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}

export async function hashFiles(folder: string, paths: readonly string[]): Promise<HashedFile[]> {
  const files: HashedFile[] = [];
  for (const path of paths) {
    const sha256 = await hashFile(join(folder, path));
    if (sha256) files.push({ path, sha256 });
  }
  return files;
}
