import { localStore } from './local-store.js';
import { SortedKeys } from './sorted-keys.js';
import type { Store, StoreOptions } from './store.js';

/** A store that lasts as long as the process. It holds no timer or socket, so it need not be closed. */
export function memoryStore(options: StoreOptions = {}): Store {
  const values = new Map<string, unknown>();
  const sorted = new SortedKeys();
  return localStore(
    {
      get: (key) => values.get(key),
      set: (key, value) => values.set(key, value),
      delete: (key) => values.delete(key),
      mark: (mark) => sorted.add(mark),
      unmark: (mark) => sorted.delete(mark),
      marks: (prefix) => sorted.startingWith(prefix),
      transact: async (work) => work(),
      ping: async () => {},
      close: async () => {},
    },
    options,
  );
}
