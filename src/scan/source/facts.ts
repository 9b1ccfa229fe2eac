import type { Step } from './flow/frame.js';
import type { Flow } from './flow/project.js';
import type { Serving } from './serving.js';
import type { SourceFile } from './syntax/parse.js';

/** The parsed source of a project, and what was worked out from it. */
export interface CodeFacts {
  files: readonly SourceFile[];
  flow: Flow;
  servingOf(file: SourceFile): Serving;
  /** Whether the tool's schema keeps this argument from being free text. */
  isNarrowed(argument: string, step: Step): boolean;
}
