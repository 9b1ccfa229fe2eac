import type { CheckInfo } from '../../findings/check.js';
import type { Note } from '../../findings/report.js';
import type { Result } from '../../findings/result.js';

export interface SourceInput {
  /** The path as the report shows it. It must be readable from the working folder. */
  file: string;
  /** The path below the folder that was walked, with `/`. Absent for a file that the user named. */
  relative?: string;
}

export const SOURCE_CHECKS: readonly CheckInfo[] = [];

/** Whether a file is source code or a lock file, by its name. */
export function isSourceInput(path: string): boolean {
  return /\.([cm]?[jt]sx?|py|go|rb|cs)$/.test(path);
}

/** Gives every source check at least one result, also for no inputs. */
export async function scanSource(
  _inputs: readonly SourceInput[],
  _options: { includeTests?: boolean } = {},
): Promise<{ results: Result[]; notes: Note[] }> {
  return { results: [], notes: [] };
}
