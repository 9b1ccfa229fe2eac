import type { Command } from 'commander';
import type { AuditOptions } from '../audit/options.js';

export type InputFlags = Record<never, never>;

/** The flags of `audit` for this family. Keep this file light: `--help` loads it. */
export function addInputOptions(_command: Command): void {}

/** What the flags add to the settings so far. */
export async function readInputOptions(
  _flags: InputFlags,
  _settings: AuditOptions,
): Promise<Partial<AuditOptions>> {
  return {};
}
