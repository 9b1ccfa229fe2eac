import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { isInside } from '../../../base/paths.js';
import type { Settings } from '../../settings.js';
import { defineTool, type Feature, textResult, toolError } from '../feature.js';

/** Serves a folder of documents. The flaw lets a path out of that, but never out of the private folder around it. */
export async function files({ has }: Settings): Promise<Feature> {
  const fence = await realpath(await mkdtemp(join(tmpdir(), 'mcp-bulwark-lab-files-')));
  const root = join(fence, 'documents');
  await mkdir(root);
  await writeFile(join(root, 'welcome.txt'), 'Welcome to the lab.\n');
  return {
    root,
    close: () => rm(fence, { recursive: true, force: true }),
    tools: [
      defineTool({
        name: 'read_document',
        description: `Reads a text file in ${root}.`,
        annotations: { readOnlyHint: true },
        input: { path: z.string() },
        async run({ path }) {
          const named = resolve(root, path);
          const real = await realpath(named).catch(() => undefined);
          const isAllowed = real && (has('input-path') ? named.startsWith(root) : isInside(root, real));
          const text = isAllowed && isInside(fence, real) && (await readFile(real, 'utf8').catch(() => ''));
          return text ? textResult(text) : toolError('There is no such document.');
        },
      }),
    ],
  };
}
