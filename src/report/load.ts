import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { REPORT_FILE } from './bundle/manifest.js';
import { verifyBundle } from './bundle/verify.js';
import { withFingerprints } from './fingerprint.js';
import type { ReviewedReport } from './reviewed.js';
import { readSavedJson } from './saved-json.js';
import { reportSchema } from './schema.js';

/** Reads a JSON report, or the report in a bundle once the bundle is verified. */
export async function loadReport(path: string): Promise<ReviewedReport> {
  const isBundle = (await stat(path).catch(() => undefined))?.isDirectory();
  if (isBundle) await verifyBundle(path);
  const file = isBundle ? join(path, REPORT_FILE) : path;
  const nextStep = 'Give a file saved with --output FILE.json, or a folder saved with --bundle.';
  return withFingerprints(await readSavedJson(file, reportSchema, 'a JSON report', nextStep));
}
