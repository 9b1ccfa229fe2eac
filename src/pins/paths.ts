import { homedir } from 'node:os';
import { join } from 'node:path';

export const LOCK_FILE = 'bulwark.lock.json';

/** The lock that `wrap` keeps for the user, because clients start their servers in any folder. */
export function userLockFile(): string {
  return join(homedir(), '.mcp-bulwark', LOCK_FILE);
}

/** Where `wrap` leaves what it withheld, for `pin` to review. It has the lock's format, and approves nothing. */
export function pendingFileOf(lockFile: string): string {
  return `${lockFile.replace(/\.json$/i, '')}.pending.json`;
}
