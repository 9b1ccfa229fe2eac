import { hash } from 'node:crypto';

/** What a store knows of a user: the hash of the tuple that names them. */
export type OwnerKey = string & { readonly brand: 'OwnerKey' };

/**
 * Joined strings collide: `a:b` + `c` and `a` + `b:c` read the same. JSON quotes each part and escapes
 * lone surrogates, so distinct tuples differ in their UTF-8 bytes too. The result is hashed, so that a
 * copy of the store holds no live id or handle.
 */
export function tupleKey(...parts: string[]): string {
  return hash('sha256', JSON.stringify(parts), 'base64url');
}

/** @example ownerKey(claims.iss, claims.sub) */
export function ownerKey(...parts: string[]): OwnerKey {
  return tupleKey(...parts) as OwnerKey;
}
