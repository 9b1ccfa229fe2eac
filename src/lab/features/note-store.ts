import { LRUCache } from 'lru-cache';
import { createState, randomHandle, type State, stateKey } from '../../state/index.js';
import { counter } from '../counter.js';
import type { HandleSettings, Settings } from '../settings.js';

type NoteStore = Pick<State<string>, 'create' | 'get' | 'set'>;

/** The three ways to key a user's state. */
const KEYS: Record<
  HandleSettings['keys'],
  (user: string, handle: string, settings: HandleSettings) => string
> = {
  handle: (_, handle) => handle,
  joined: (user, handle, { order, separator }) =>
    (order === 'user-first' ? [user, handle] : [handle, user]).join(separator),
  tuple: stateKey,
};

/** `mcp-bulwark/state`, unless the settings ask for a key or a handle that it would never make. */
export async function createNoteStore({ has, handles }: Settings): Promise<NoteStore> {
  const generate = handles.generate ?? (has('handle-predictable') ? counter('note') : undefined);
  if (handles.keys === 'tuple' && !generate) return createState({ name: 'notes', ttlMs: 60 * 60_000 });
  const notes = new LRUCache<string, string>({ max: 10_000 });
  const keyOf = (user: unknown, handle: string): string => KEYS[handles.keys](String(user), handle, handles);
  return {
    async create(user, text) {
      const handle = (generate ?? randomHandle)();
      notes.set(keyOf(user, handle), text);
      return handle;
    },
    get: async (user, handle) => notes.get(keyOf(user, handle)),
    async set(user, handle, text) {
      const key = keyOf(user, handle);
      if (!notes.has(key)) return false;
      notes.set(key, text);
      return true;
    },
  };
}
