import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { BulwarkError, codeOf } from '../../base/errors.js';
import { fileError, writeTextFile } from '../../base/files.js';
import { visibleJson } from '../../base/visible.js';
import { render } from '../formats.js';
import { assertCanCreate } from '../outputs.js';
import type { ReviewedReport } from '../reviewed.js';
import {
  DIGEST_FILE,
  digestLine,
  hashFile,
  hashFiles,
  MANIFEST_FILE,
  type Manifest,
  REPORT_FILE,
  type Source,
} from './manifest.js';

const CONTENTS = { [REPORT_FILE]: 'json', 'report.html': 'html', 'exchanges.txt': 'terminal' } as const;

/** A bundle is evidence, so none is ever replaced. */
export async function assertBundleCanBeSaved(folder: string): Promise<void> {
  const entries = await readdir(folder).catch((cause: unknown) => {
    if (codeOf(cause) !== 'ENOENT') throw fileError('file-unwritable', `Cannot write ${folder}`, cause);
    return [];
  });
  if (entries.length > 0) {
    throw new BulwarkError('bundle-exists', `${folder} is not empty, and a bundle replaces nothing.`, {
      nextStep: 'Give --bundle a new folder.',
    });
  }
  await assertCanCreate(folder);
}

/**
 * Saves a bundle whole or not at all.
 * @returns The SHA-256 of its manifest, which stands for all of it.
 */
export async function writeBundle(folder: string, report: ReviewedReport, source?: Source): Promise<string> {
  const draft = `${resolve(folder)}.${randomUUID()}`;
  try {
    await mkdir(draft);
    for (const [name, format] of Object.entries(CONTENTS))
      await writeTextFile(join(draft, name), await render(format, report, { verbose: true }));
    const { platform, arch, versions } = process;
    const manifest: Manifest = {
      schemaVersion: 1,
      tool: report.tool,
      command: report.command,
      startedAt: report.startedAt,
      runtime: { node: versions.node, openssl: versions.openssl, platform, arch },
      targets: report.servers,
      files: await hashFiles(draft, Object.keys(CONTENTS)),
      source,
    };
    await writeTextFile(join(draft, MANIFEST_FILE), `${visibleJson(manifest)}\n`);
    const digest = (await hashFile(join(draft, MANIFEST_FILE))) ?? '';
    await writeTextFile(join(draft, DIGEST_FILE), digestLine(digest));
    await rename(draft, folder);
    return digest;
  } catch (cause) {
    await rm(draft, { recursive: true, force: true });
    throw fileError(
      'file-unwritable',
      `Cannot write ${folder}`,
      cause instanceof BulwarkError ? cause.cause : cause,
    );
  }
}
