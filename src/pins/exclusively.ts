import { mkdir, rmdir, stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../base/errors.js';
import { fileError } from '../base/files.js';

/** An update takes milliseconds, so a marker of this age was left by a process that died. */
const STALE_MS = 10_000;
const RETRY_MS = 20;

async function isStale(marker: string): Promise<boolean> {
  const stats = await stat(marker).catch(() => undefined);
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) > STALE_MS;
}

/** Making a folder is atomic on every file system, and fails if it is there. */
async function claim(marker: string): Promise<boolean> {
  try {
    await mkdir(marker);
    return true;
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
  // Under a marker of its own, or a second waiter would remove the one that the first has just made.
  if (await isStale(marker))
    await holding(`${marker}-stale`, async () => (await isStale(marker)) && rmdir(marker));
  return false;
}

async function holding<T>(marker: string, work: () => Promise<T>): Promise<T> {
  const refuse = (cause: unknown): never => {
    throw fileError('file-unwritable', `Cannot create ${marker}`, cause);
  };
  while (!(await claim(marker).catch(refuse))) await sleep(RETRY_MS * (1 + Math.random()));
  try {
    return await work();
  } finally {
    await rmdir(marker).catch(() => undefined);
  }
}

/** Runs `work` while no other process does so for the same file. */
export function exclusively<T>(file: string, work: () => Promise<T>): Promise<T> {
  return holding(`${file}.busy`, work);
}
