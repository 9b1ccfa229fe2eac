import { LRUCache } from 'lru-cache';
import type { RpcRequest } from '../../protocol/jsonrpc.js';
import type { Settings } from '../settings.js';
import { refusal } from './refusal.js';

export type RateLimit = (user: string, requests: RpcRequest[]) => Response | undefined;

/** A token bucket for each user. `initialize` is free, since sessions have caps of their own. */
export function createRateLimit({ has, requestsPerMinute }: Settings): RateLimit {
  const buckets = new LRUCache<string, { left: number; at: number }>({ max: 1000 });
  return (user, requests) => {
    if (has('http-rate-limit')) return undefined;
    const cost = requests.filter(({ method }) => method !== 'initialize').length;
    const now = performance.now();
    const last = buckets.get(user) ?? { left: requestsPerMinute, at: now };
    const left = Math.min(requestsPerMinute, last.left + ((now - last.at) * requestsPerMinute) / 60_000);
    if (left < cost) {
      const wait = Math.ceil(((cost - left) * 60) / requestsPerMinute);
      return refusal(429, 'Too many requests', { headers: { 'retry-after': String(wait) } });
    }
    buckets.set(user, { left: left - cost, at: now });
    return undefined;
  };
}
