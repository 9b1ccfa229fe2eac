import { readTextFile } from '../../base/files.js';
import type { Note } from '../../findings/report.js';
import { problemOf } from '../problem.js';
import type { Dependency } from './lockfiles/dependency.js';
import { lockFormatOf, readLockFile } from './lockfiles/read.js';
import { isGenerated, type Skip, skipByPath } from './skipping.js';
import { type Dialect, dialectOf } from './syntax/languages.js';
import type { SourceFile } from './syntax/parse.js';

export interface SourceInput {
  /** The path as the report shows it. It must be readable from the working folder. */
  file: string;
  /** The path below the folder that was walked, with `/`. Absent for a file that the user named. */
  relative?: string;
}

/** What became of one input. */
interface Reading {
  source?: { file: string; text: string; dialect: Dialect };
  dependencies?: Dependency[];
  skip?: Skip;
  note?: Note;
}

const MENTIONS_MCP = /mcp|modelcontextprotocol|CallTool|tools\/call|\.(tool|registerTool|define_tool)\(/i;
const OPEN_FILES = 32;

/** One file that cannot be used makes the report incomplete, and the rest go on. */
const noteOf = (file: string, error: unknown): Note => ({ ...problemOf(file, error), incomplete: true });

async function read({ file, relative }: SourceInput): Promise<Reading> {
  try {
    const [text, dialect, format] = [await readTextFile(file), dialectOf(file), lockFormatOf(file)];
    if (format) return { dependencies: await readLockFile(file, text, format) };
    return relative && isGenerated(text)
      ? { skip: 'generated' }
      : { source: dialect && { file, text, dialect } };
  } catch (error) {
    return { note: noteOf(file, error) };
  }
}

async function readAll(inputs: readonly SourceInput[], includeTests: boolean): Promise<Reading[]> {
  const sorted = inputs.map((input) => ({ input, skip: skipByPath(input.relative ?? '', includeTests) }));
  // A published package often has nothing but its build.
  const hasSource = sorted.some(({ input, skip }) => !skip && dialectOf(input.file));
  const readings: Reading[] = [];
  for (let start = 0; start < sorted.length; start += OPEN_FILES) {
    const batch = sorted
      .slice(start, start + OPEN_FILES)
      .map(({ input, skip }) => (skip && (hasSource || skip !== 'built') ? { skip } : read(input)));
    readings.push(...(await Promise.all(batch)));
  }
  return readings;
}

async function parseAll(readings: readonly Reading[], notes: Note[]): Promise<SourceFile[]> {
  const sources = readings.flatMap(({ source }) => source ?? []);
  if (!sources.some(({ text }) => MENTIONS_MCP.test(text))) return [];
  const { parseSource } = await import('./syntax/parse.js');
  const files: SourceFile[] = [];
  for (const { file, text, dialect } of sources) {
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
    .map((skip) => `${skip} ${skips.filter((one) => one === skip).length}`);
  const tests = skips.includes('tests') ? ', or add --include-tests' : '';
  return [{ message: `Source files left out: ${counts.join(', ')}. To read one, name it${tests}.` }];
}

/** Reads the lock files, and parses the source if any of it mentions MCP. */
export async function loadInputs(
  inputs: readonly SourceInput[],
  includeTests: boolean,
): Promise<{ files: SourceFile[]; dependencies: Dependency[]; notes: Note[] }> {
  const readings = await readAll(inputs, includeTests);
  const notes = readings.flatMap(({ note }) => note ?? []);
  const files = await parseAll(readings, notes);
  notes.push(...noteSkips(readings.flatMap(({ skip }) => skip ?? [])));
  return { files, dependencies: readings.flatMap(({ dependencies }) => dependencies ?? []), notes };
}
