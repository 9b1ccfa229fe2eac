import { DocumentError } from '../../analysis/documents/index.js';
import { BulwarkError } from '../../base/errors.js';
import { readTextFile } from '../../base/files.js';
import { type CheckInfo, runChecks } from '../../findings/check.js';
import type { Note } from '../../findings/report.js';
import type { Result } from '../../findings/result.js';
import { CODE_CHECKS } from './checks/registry.js';
import { sourceAdvisory } from './checks/source-advisory.js';
import { traceProject } from './flow/project.js';
import type { Dependency } from './lockfiles/dependency.js';
import { lockFormatOf, readLockFile } from './lockfiles/read.js';
import { schemasIn } from './schema.js';
import { servingIn } from './serving.js';
import { isGenerated, type Skip, skipByPath } from './skipping.js';
import { type Dialect, dialectOf } from './syntax/languages.js';
import type { SourceFile } from './syntax/parse.js';

export interface SourceInput {
  /** The path as the report shows it. It must be readable from the working folder. */
  file: string;
  /** The path below the folder that was walked, with `/`. Absent for a file that the user named. */
  relative?: string;
}

interface SourceText {
  file: string;
  text: string;
  dialect: Dialect;
}

export const SOURCE_CHECKS: readonly CheckInfo[] = [...CODE_CHECKS, sourceAdvisory];

const MENTIONS_MCP = /mcp|modelcontextprotocol|CallTool|tools\/call|\.(tool|registerTool|define_tool)\(/i;

/** Whether a file is source code or a lock file, by its name. */
export function isSourceInput(path: string): boolean {
  return dialectOf(path) !== undefined || lockFormatOf(path) !== undefined;
}

/** One file that cannot be used makes the report incomplete, and the rest go on. */
function noteOf(file: string, error: unknown): Note {
  if (!(error instanceof BulwarkError)) throw error;
  const location = error instanceof DocumentError ? error.position : { file, line: 1, column: 1 };
  return { message: error.message, incomplete: true, location };
}

async function parseAll(texts: readonly SourceText[], notes: Note[]): Promise<SourceFile[]> {
  if (!texts.some(({ text }) => MENTIONS_MCP.test(text))) return [];
  const { parseSource } = await import('./syntax/parse.js');
  const files: SourceFile[] = [];
  for (const { file, text, dialect } of texts) {
    try {
      const parsed = await parseSource(file, text, dialect);
      files.push(parsed);
      if (parsed.errorAt === undefined) continue;
      const message = `${file} does not parse here, or uses syntax newer than the parser. The rest of it was read.`;
      notes.push({ message, incomplete: true, location: parsed.locate(parsed.errorAt) });
    } catch (error) {
      notes.push(noteOf(file, error));
    }
  }
  return files;
}

function noteSkips(skips: readonly Skip[]): Note[] {
  if (skips.length === 0) return [];
  const counts = [...new Set(skips)]
    .sort()
    .map((skip) => `${skips.filter((one) => one === skip).length} ${skip}`);
  const tests = skips.includes('tests') ? 'Add --include-tests to read tests, or name' : 'Name';
  return [
    { message: `Source files left out: ${counts.join(', ')}. ${tests} a file or its folder to read it.` },
  ];
}

/** Gives every source check at least one result, also for no inputs. */
export async function scanSource(
  inputs: readonly SourceInput[],
  { includeTests = false }: { includeTests?: boolean } = {},
): Promise<{ results: Result[]; notes: Note[] }> {
  const notes: Note[] = [];
  const skips: Skip[] = [];
  const texts: SourceText[] = [];
  const dependencies: Dependency[] = [];
  for (const { file, relative } of inputs) {
    const skip = relative && skipByPath(relative, includeTests);
    if (skip) {
      skips.push(skip);
      continue;
    }
    try {
      const [text, dialect, format] = [await readTextFile(file), dialectOf(file), lockFormatOf(file)];
      if (format) dependencies.push(...(await readLockFile(file, text, format)));
      else if (relative && isGenerated(text)) skips.push('generated');
      else if (dialect) texts.push({ file, text, dialect });
    } catch (error) {
      notes.push(noteOf(file, error));
    }
  }

  const files = await parseAll(texts, notes);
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
    notes: [...notes, ...noteSkips(skips)],
  };
}
