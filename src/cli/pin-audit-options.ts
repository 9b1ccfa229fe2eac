import { type Command, InvalidArgumentError } from 'commander';
import type { LockOptions } from '../audit/listing/options.js';
import { BulwarkError } from '../base/errors.js';
import { LOCK_FILE } from '../pins/paths.js';

export interface LockFlags {
  lock?: string;
  lockName?: string;
}

/** The options of `tool-changed`, in `audit` and in `scan`. */
export function addLockOptions(command: Command): void {
  command
    .option('--lock <file>', `compare definitions with this lock (default: ${LOCK_FILE}, if it is there)`)
    .option('--lock-name <name>', "the server's name in the lock, where it cannot be found otherwise");
}

export async function readLockOptions({ lock: file, lockName }: LockFlags): Promise<LockOptions> {
  const lock = await (await import('../pins/lock-file.js')).readChosenLock(file);
  if (lockName !== undefined && !lock?.pins.some(({ name }) => name === lockName))
    throw new BulwarkError('pin-missing', `${file ?? LOCK_FILE} holds no pin named "${lockName}".`);
  return { lock, lockName };
}

/** An unset variable in a script must not write a lock that cannot be read. */
export function parsePinName(text: string): string {
  if (text.trim()) return text;
  throw new InvalidArgumentError('Give a name.');
}
