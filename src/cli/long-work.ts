import { constants } from 'node:os';
import { visible } from '../base/visible.js';

export interface Work {
  signal: AbortSignal;
  onProgress(message: string): void;
}

/** Work that ends sooner shows no progress at all. */
const QUIET_MS = 1000;
const LOG_EVERY_MS = 5000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const CLEAR_LINE = '\r\x1b[K';

/**
 * Runs work that shows its progress on stderr, and that cleans up when its signal aborts. After Ctrl-C the
 * process exits once that is done, or at a second Ctrl-C.
 */
export async function runLongWork<T>(work: (context: Work) => Promise<T>): Promise<T> {
  const { stderr } = process;
  const abort = new AbortController();
  let latest = '';
  let shown = '';
  let shownAt = 0;
  const show = (): void => {
    if (latest === shown || (!stderr.isTTY && Date.now() - shownAt < LOG_EVERY_MS)) return;
    [shown, shownAt] = [latest, Date.now()];
    stderr.write(
      stderr.isTTY ? CLEAR_LINE + visible(shown).slice(0, (stderr.columns || 80) - 1) : `${visible(shown)}\n`,
    );
  };
  const clear = (): void => {
    if (stderr.isTTY && shown) stderr.write(CLEAR_LINE);
  };
  let exitCode: number | undefined;
  const interrupt = (signal: NodeJS.Signals): void => {
    if (exitCode) process.exit(exitCode);
    exitCode = 128 + constants.signals[signal];
    clear();
    stderr.write('Interrupted. Cleaning up; press Ctrl-C again to leave at once.\n');
    abort.abort();
  };
  const timer = setInterval(show, QUIET_MS);
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    return await work({
      signal: abort.signal,
      onProgress(message) {
        latest = message;
      },
    });
  } finally {
    clearInterval(timer);
    clear();
    for (const signal of SIGNALS) process.off(signal, interrupt);
    if (exitCode) process.exit(exitCode);
  }
}
