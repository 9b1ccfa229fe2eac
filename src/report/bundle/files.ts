import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const MANIFEST_FILE = 'manifest.json';
/** The manifest's own hash, in the format of `sha256sum`. */
export const DIGEST_FILE = 'manifest.sha256';
export const REPORT_FILE = 'report.json';

/** The folder of `file`, if that is a bundle. Other programs also write a manifest and its hash. */
export function bundleHolding(file: string): string | undefined {
  const folder = dirname(file);
  return [DIGEST_FILE, REPORT_FILE].every((name) => existsSync(join(folder, name))) ? folder : undefined;
}
