import { DocumentError } from '../analysis/documents/index.js';
import { BulwarkError } from '../base/errors.js';
import type { Location } from '../findings/result.js';

/** A file, or a part of one, that could not be understood. */
export interface Problem {
  /** Names the file and, where there is one, the line. */
  message: string;
  location: Location;
  server?: string;
}

/** The problem that an expected failure to read a file stands for. Any other error is thrown on. */
export function problemOf(file: string, error: unknown): Problem {
  if (!(error instanceof BulwarkError)) throw error;
  const location = error instanceof DocumentError ? error.position : { file, line: 1, column: 1 };
  return { message: error.message, location };
}

export function problemAt(location: Location, reason: string): Problem {
  return problemOf(location.file, new DocumentError(location, reason));
}
