import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const LOCK_FILE = 'bulwark.lock.json';

export function userFolder(): string {
  return join(homedir(), '.mcp-bulwark');
}

/** A client starts `wrap` without a shell, so nothing else expands `~`. */
export function absolutePath(path: string): string {
  return resolve(path.replace(/^~(?=$|[\\/])/, homedir));
}

/** The lock that `wrap` keeps for the user, because clients start their servers in any folder. */
export function userLockFile(): string {
  return join(userFolder(), LOCK_FILE);
}

/** Where `wrap` leaves what it withheld, for `pin` to review. It has the lock's format, and approves nothing. */
export function pendingFileOf(lockFile: string): string {
  return `${lockFile.replace(/\.json$/i, '')}.pending.json`;
}
