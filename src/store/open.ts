import { BulwarkError } from '../base/errors.js';
import { memoryStore } from './memory.js';
import type { Store, StoreOptions } from './store.js';

/** @param location `memory`, a `redis://` or `rediss://` URL, or the folder of an embedded store. */
export async function openStore(location: string, options?: StoreOptions): Promise<Store> {
  if (location === 'memory') return memoryStore(options);
  const scheme = /^([a-z][a-z0-9+.-]*):\/\//i.exec(location)?.[1];
  if (scheme === undefined) return (await import('./embedded.js')).embeddedStore(location, options);
  if (/^rediss?$/.test(scheme) && URL.canParse(location))
    return (await import('./redis.js')).redisStore(location, options);
  throw new BulwarkError('store-location', `The store's ${scheme}:// URL cannot be used.`, {
    nextStep: 'Write redis://HOST:PORT (for Valkey too), rediss:// for TLS, a folder, or memory.',
  });
}
