import { LRUCache } from 'lru-cache';
import type { Log } from '../observe/log.js';
import type { Refusal } from '../pipeline/refusal.js';

/** Logs why something is withheld, once however often it is listed. */
export function noticeOnce(log: Log): (refusal: Refusal) => void {
  const noticed = new LRUCache<string, true>({ max: 10_000 });
  return ({ reason, message, options }) => {
    if (!noticed.has(message)) log.notice(reason, `${message} ${options.detail ?? ''}`.trim());
    noticed.set(message, true);
  };
}
