import { type CheckInfo, runChecks } from '../../findings/check.js';
import type { Note } from '../../findings/report.js';
import type { Result } from '../../findings/result.js';
import { CODE_CHECKS } from './checks/registry.js';
import { sourceAdvisory } from './checks/source-advisory.js';
import { traceProject } from './flow/project.js';
import { loadInputs, type SourceInput } from './inputs.js';
import { lockFormatOf } from './lockfiles/read.js';
import { schemasIn } from './schema.js';
import { servingIn } from './serving.js';
import { dialectOf } from './syntax/languages.js';

export type { SourceInput };

export const SOURCE_CHECKS: readonly CheckInfo[] = [...CODE_CHECKS, sourceAdvisory];

/** Whether a file is source code or a lock file, by its name. */
export function isSourceInput(path: string): boolean {
  return dialectOf(path) !== undefined || lockFormatOf(path) !== undefined;
}

/** Gives every source check at least one result, also for no inputs. */
export async function scanSource(
  inputs: readonly SourceInput[],
  { includeTests = false }: { includeTests?: boolean } = {},
): Promise<{ results: Result[]; notes: Note[] }> {
  const { files, dependencies, notes } = await loadInputs(inputs, includeTests);
  const flow = traceProject(files);
  if (flow.cutShort) {
    const message =
      'The source has too many paths through its calls, and some were not followed. Scan its folders one by one.';
    notes.push({ message, incomplete: true });
  }
  const facts = { files, flow, servingOf: servingIn(files, flow.uses), isNarrowed: schemasIn(files) };
  return {
    results: [
      ...runChecks(CODE_CHECKS, facts, { subject: 'source' }),
      ...runChecks([sourceAdvisory], dependencies, { subject: 'lock files' }),
    ],
    notes,
  };
}
