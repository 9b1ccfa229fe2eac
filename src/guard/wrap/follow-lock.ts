import { unwatchFile, watchFile } from 'node:fs';
import { messageOf } from '../../base/errors.js';
import { type Lock, readLock } from '../../pins/lock-file.js';
import type { Log } from '../observe/log.js';

const POLL_MS = 500;

/**
 * Reads a lock again whenever it changes, so that an approval needs no restart. While the file is damaged
 * or gone, or `onChange` throws, the pins that were read last stay in force.
 *
 * @returns What stops it.
 */
export function followLock(file: string, log: Log, onChange: (lock: Lock) => void): () => void {
  let reading = Promise.resolve();
  const reread = (): void => {
    reading = reading
      .then(async () => onChange(await readLock(file)))
      .catch((error: unknown) =>
        log.notice('lock-unusable', `${messageOf(error)} The earlier pins stay in force.`),
      );
  };
  // Polling also sees a file that is replaced, or that lies on a network drive.
  watchFile(file, { interval: POLL_MS, persistent: false }, reread);
  return () => unwatchFile(file, reread);
}
