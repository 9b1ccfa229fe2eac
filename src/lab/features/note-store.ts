import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { counter } from '../counter.js';
import type { Settings } from '../settings.js';

export interface NoteStore {
  /** Returns the new note's handle. */
  create(user: string, text: string): Promise<string>;
  get(user: string, handle: string): Promise<string | undefined>;
  /** False if there is no such note. */
  update(user: string, handle: string, text: string): Promise<boolean>;
}

/** The three ways to key a user's state. */
export function createNoteStore({ has, handles }: Settings): NoteStore {
  const generate = handles.generate ?? (has('handle-predictable') ? counter('note') : randomUUID);
  const notes = new LRUCache<string, string>({ max: 10_000 });
  const keyOf = (user: string, handle: string): string => {
    if (handles.keys === 'tuple') return JSON.stringify([user, handle]);
    if (handles.keys === 'handle') return handle;
    return (handles.order === 'user-first' ? [user, handle] : [handle, user]).join(handles.separator);
  };
  return {
    async create(user, text) {
      const handle = generate();
      notes.set(keyOf(user, handle), text);
      return handle;
    },
    get: async (user, handle) => notes.get(keyOf(user, handle)),
    async update(user, handle, text) {
      const key = keyOf(user, handle);
      if (!notes.has(key)) return false;
      notes.set(key, text);
      return true;
    },
  };
}
