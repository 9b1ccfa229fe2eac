import { randomUUID } from 'node:crypto';
import type { EventStore, JSONRPCMessage } from '@modelcontextprotocol/server';
import { LRUCache } from 'lru-cache';
import type { Settings } from '../settings.js';

interface StoredEvent {
  store: EventStore;
  stream: string;
  json: string;
}

/** One bounded log of SSE events, and a store over it for each session (Transports, Resumability). */
export function createEventLog({ has }: Settings): () => EventStore {
  const log = new LRUCache<string, StoredEvent>({
    max: 10_000,
    maxSize: 32 * 1024 * 1024,
    sizeCalculation: ({ json }) => json.length,
  });
  return () => {
    let firstStream: string | undefined;
    const store: EventStore = {
      async storeEvent(stream, message) {
        firstStream ??= stream;
        const id = randomUUID();
        log.set(id, { store, stream, json: JSON.stringify(message) });
        return id;
      },
      async getStreamIdForEventId(id) {
        const event = log.peek(id);
        if (event?.store === store) return event.stream;
        // The SDK refuses to resume another session's stream, so the flaw passes it off as one of ours.
        return event && has('session-event-replay') ? firstStream : undefined;
      },
      async replayEventsAfter(lastId, { send }) {
        const oldestFirst = [...log.entries()].reverse();
        const last = log.peek(lastId);
        for (const [id, event] of oldestFirst.slice(oldestFirst.findIndex(([id]) => id === lastId) + 1)) {
          if (event.store === last?.store && event.stream === last.stream)
            await send(id, JSON.parse(event.json) as JSONRPCMessage);
        }
        return (await store.getStreamIdForEventId?.(lastId)) ?? '';
      },
    };
    return store;
  };
}
