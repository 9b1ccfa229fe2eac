import type { JsonObject } from '../base/json.js';
import { type OwnerKey, ownerKey, tupleKey } from '../store/keys.js';
import type { AuthOptions } from './options.js';
import { canonicalResource } from './urls.js';

/** The `issuer` of a caller with an API key. A real issuer is a URL, so the two never meet. */
export const API_KEY_ISSUER = 'api-key';

/** A verified caller. */
export interface Principal {
  issuer: string;
  subject: string;
  /** The same for every token of this issuer and subject. */
  owner: OwnerKey;
  /** Those granted, and those that they imply. */
  scopes: ReadonlySet<string>;
  claims: JsonObject;
  /** Milliseconds since the epoch, or `Infinity`. */
  expiresAt: number;
  /** Tells one token from another without holding either. */
  tokenDigest: string;
}

export function createPrincipal(
  token: string,
  facts: Pick<Principal, 'issuer' | 'subject' | 'claims' | 'expiresAt'> & { scopes: string[] },
  implied: AuthOptions['impliedScopes'],
): Principal {
  const scopes = new Set(facts.scopes);
  // A set also visits what is added while it is being read, so this reaches every level.
  for (const scope of scopes) {
    if (Object.hasOwn(implied, scope)) for (const narrower of implied[scope] ?? []) scopes.add(narrower);
  }
  return { ...facts, scopes, owner: ownerKey(facts.issuer, facts.subject), tokenDigest: tupleKey(token) };
}

function stringsIn(claim: unknown): string[] {
  return [claim].flat().filter((item) => typeof item === 'string');
}

/** RFC 9068 has `scope`, a spaced string. Entra and Okta write `scp`, as a string or a list. */
export function scopesIn(claims: JsonObject): string[] {
  return stringsIn(claims.scope ?? claims.scp).flatMap((text) => text.split(' ').filter(Boolean));
}

export function audiencesIn(claims: JsonObject): string[] {
  return stringsIn(claims.aud).map(canonicalResource);
}

export function expiryIn(claims: JsonObject): number {
  return typeof claims.exp === 'number' ? claims.exp * 1000 : Number.POSITIVE_INFINITY;
}
