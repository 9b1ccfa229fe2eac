import { createHash } from 'node:crypto';
import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { BulwarkError, codeOf } from '../../base/errors.js';
import { fileError, writeTextFile } from '../../base/files.js';
import { visibleJson } from '../../base/visible.js';
import { render } from '../formats.js';
import { assertCanCreate } from '../outputs.js';
import type { ReviewedReport } from '../reviewed.js';
import { DIGEST_FILE, MANIFEST_FILE, REPORT_FILE } from './files.js';
import { digestLine, hashFiles, type Manifest, type Source } from './manifest.js';

const CONTENTS = { [REPORT_FILE]: 'json', 'report.html': 'html', 'exchanges.txt': 'terminal' } as const;

/** A bundle is evidence, so none is ever replaced. An empty folder will do, since it may be a mount. */
export async function assertBundleCanBeSaved(folder: string): Promise<void> {
  if (folder === '') throw new BulwarkError('output-invalid', '--bundle needs a folder.');
  const entries = await readdir(folder).catch((cause: unknown) => {
    if (codeOf(cause) !== 'ENOENT') throw fileError('file-unwritable', `Cannot write ${folder}`, cause);
  });
  if (entries?.length) {
    throw new BulwarkError('bundle-exists', `${folder} is not empty, and a bundle replaces nothing.`, {
      nextStep: 'Give --bundle a new folder.',
    });
  }
  await assertCanCreate(entries ? join(folder, REPORT_FILE) : folder);
}

/**
 * The manifest comes last, so a bundle that was cut short does not verify.
 * @returns The SHA-256 of the manifest, which stands for the whole bundle.
 */
export async function writeBundle(folder: string, report: ReviewedReport, source?: Source): Promise<string> {
  // Another run may have used the folder since this one started.
  await assertBundleCanBeSaved(folder);
  await mkdir(folder, { recursive: true });
  for (const [name, format] of Object.entries(CONTENTS))
    await writeTextFile(join(folder, name), await render(format, report, { verbose: true }));
  const { platform, arch, versions } = process;
  const manifest: Manifest = {
    schemaVersion: 1,
    tool: report.tool,
    command: report.command,
    startedAt: report.startedAt,
    runtime: { node: versions.node, openssl: versions.openssl, platform, arch },
    targets: report.servers,
    files: await hashFiles(folder, Object.keys(CONTENTS)),
    source,
  };
  const text = `${visibleJson(manifest)}\n`;
  const digest = createHash('sha256').update(text).digest('hex');
  await writeTextFile(join(folder, DIGEST_FILE), digestLine(digest));
  await writeTextFile(join(folder, MANIFEST_FILE), text);
  return digest;
}
