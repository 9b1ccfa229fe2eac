import { BulwarkError } from '../base/errors.js';
import { memoryStore } from './memory.js';
import type { Store, StoreOptions } from './store.js';

export async function openRedis(url: string, options?: StoreOptions): Promise<Store> {
  if (/^rediss?:\/\//.test(url) && URL.canParse(url))
    return (await import('./redis.js')).redisStore(url, options);
  // The URL is left out, because it may hold a password.
  throw new BulwarkError('store-location', "The store's URL is not a Redis URL.", {
    nextStep: 'Write redis://HOST:PORT (for Valkey too), or rediss:// for TLS. Percent-encode a password.',
  });
}

/** @param location `memory`, a `redis://` or `rediss://` URL, or the folder of an embedded store. */
export async function openStore(location: string, options?: StoreOptions): Promise<Store> {
  if (location === 'memory') return memoryStore(options);
  if (location.includes('://')) return openRedis(location, options);
  return (await import('./embedded.js')).embeddedStore(location, options);
}
