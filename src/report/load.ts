import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { bundleHolding, REPORT_FILE } from './bundle/files.js';
import { verifyBundle } from './bundle/verify.js';
import { withFingerprints } from './fingerprint.js';
import type { ReviewedReport } from './reviewed.js';
import { readSavedJson } from './saved-json.js';
import { reportSchema } from './schema.js';

/** Reads a JSON report, or a bundle's. A bundle is verified first, also when one of its files is named. */
export async function loadReport(path: string): Promise<ReviewedReport> {
  const isBundle = (await stat(path).catch(() => undefined))?.isDirectory();
  const bundle = isBundle ? path : bundleHolding(path);
  if (bundle) await verifyBundle(bundle);
  const file = isBundle ? join(path, REPORT_FILE) : path;
  const nextStep = 'Give a file saved with --output FILE.json, or a folder saved with --bundle.';
  return withFingerprints(await readSavedJson(file, reportSchema, 'a JSON report', nextStep));
}
