import { randomBytes } from 'node:crypto';
import { BulwarkError } from '../base/errors.js';
import { type OwnerKey, ownerKey, tupleKey } from '../store/keys.js';

/** The verified user, such as `[claims.iss, claims.sub]`. Pass the parts: never join them. */
export type Owner = string | readonly string[];

/** Throws for a missing part, which would otherwise make one owner of everyone who lacks it. */
export function keyOfOwner(owner: Owner): OwnerKey {
  const parts = [owner].flat();
  if (parts.length > 0 && parts.every((part) => typeof part === 'string' && part !== ''))
    return ownerKey(...parts);
  throw new BulwarkError('state-owner', 'An owner is one or more strings, and none may be empty or missing.');
}

/** 128 random bits, in hexadecimal so that a model copies it whole. */
export function randomHandle(): string {
  return randomBytes(16).toString('hex');
}

/**
 * A key for your own database: 43 URL-safe characters that no other owner and handle share.
 *
 * @example await cache.get(stateKey([claims.iss, claims.sub], args.basket_id))
 */
export function stateKey(owner: Owner, handle: string): string {
  return tupleKey(keyOfOwner(owner), handle);
}
