/**
 * A failure that the user can act on. The command line prints `message` and `nextStep` and no stack
 * trace, so neither may hold a secret.
 */
export class BulwarkError extends Error {
  override readonly name = 'BulwarkError';
  /** Stable and kebab-case, such as `file-unreadable`, so that nobody has to parse a message. */
  readonly code: string;
  readonly nextStep: string | undefined;

  constructor(code: string, message: string, options: { nextStep?: string; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.code = code;
    this.nextStep = options.nextStep;
  }
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or library error, such as `ECONNREFUSED`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
