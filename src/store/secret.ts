import { randomBytes } from 'node:crypto';
import { ownerKey, tupleKey } from './keys.js';
import { NEVER, type Store, StoreUnavailableError } from './store.js';

/** 32 random bytes that every replica and every later start gets too. The first caller chooses them. */
export async function sharedSecret(store: Store): Promise<Buffer> {
  const table = store.table('secrets');
  const key = tupleKey('secret');
  const data = randomBytes(32).toString('base64url');
  // Each candidate has an owner of its own, so it cannot replace an earlier one.
  await table.add({ key, owner: ownerKey(data), data, expiresAt: NEVER });
  const entry = await table.get(key);
  if (!entry) throw new StoreUnavailableError('its table of secrets', 'a write was lost');
  return Buffer.from(entry.data, 'base64url');
}
