import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { BulwarkError } from '../../base/errors.js';
import { readTextFile } from '../../base/files.js';
import { readSavedJson } from '../saved-json.js';
import { DIGEST_FILE, MANIFEST_FILE, REPORT_FILE } from './files.js';
import { digestLine, type HashedFile, hashFile, type Manifest, manifestSchema } from './manifest.js';

const SHOWN = 20;
const ORIGINAL = 'Do not rely on it. Get the original, or run the checks again.';

function refuse(code: string, headline: string, problems: string[], nextStep?: string): BulwarkError {
  const more = problems.length > SHOWN ? [`and ${problems.length - SHOWN} more`] : [];
  return new BulwarkError(code, [headline, ...problems.slice(0, SHOWN), ...more].join('\n'), { nextStep });
}

async function differences(folder: string, files: readonly HashedFile[]): Promise<string[]> {
  const problems: string[] = [];
  for (const { path, sha256 } of files) {
    const actual = await hashFile(join(folder, path));
    if (actual !== sha256) problems.push(`${path} ${actual ? 'has changed' : 'is missing'}`);
  }
  return problems;
}

/**
 * @param expected The digest that was printed when the bundle was saved. Without it, a bundle whose
 * hashes were all written anew cannot be told from the original.
 * @throws BulwarkError naming each file that was changed, removed or added.
 */
export async function verifyBundle(
  folder: string,
  expected?: string,
): Promise<{ manifest: Manifest; digest: string }> {
  const altered = (...problems: string[]): BulwarkError =>
    refuse('bundle-altered', `The bundle ${folder} has been altered:`, problems, ORIGINAL);
  const digest = await hashFile(join(folder, MANIFEST_FILE));
  if (!digest) {
    throw new BulwarkError(
      'bundle-missing',
      `${folder} is not a bundle: there is no ${MANIFEST_FILE} in it.`,
      {
        nextStep: 'Give a folder saved with --bundle.',
      },
    );
  }
  if (expected !== undefined && expected !== digest)
    throw altered(`its digest is ${digest}, not the one given`);
  if (!(await hashFile(join(folder, DIGEST_FILE)))) throw altered(`${DIGEST_FILE} is missing`);
  if ((await readTextFile(join(folder, DIGEST_FILE))) !== digestLine(digest))
    throw altered(`${MANIFEST_FILE} does not match ${DIGEST_FILE}`);

  const manifest = await readSavedJson(join(folder, MANIFEST_FILE), manifestSchema, 'a manifest', ORIGINAL);
  const listed = new Set([MANIFEST_FILE, DIGEST_FILE, ...manifest.files.map(({ path }) => path)]);
  // File managers leave dot files in any folder that they show.
  const added = (await readdir(folder)).filter((name) => !listed.has(name) && !name.startsWith('.'));
  const problems = [
    ...(await differences(folder, manifest.files)),
    ...added.map((name) => `${name} was added`),
    ...(listed.has(REPORT_FILE) ? [] : [`the manifest leaves out ${REPORT_FILE}`]),
  ];
  if (problems.length > 0) throw altered(...problems);
  return { manifest, digest };
}

/** Checks that each source file which the manifest lists is the same in `folder`. */
export async function verifySource({ source }: Manifest, folder: string): Promise<void> {
  if (!source) throw new BulwarkError('source-absent', 'The bundle was saved without --bundle-source.');
  const problems = await differences(folder, source.files);
  if (problems.length > 0)
    throw refuse('source-differs', `${folder} is not the source that was recorded:`, problems);
}
