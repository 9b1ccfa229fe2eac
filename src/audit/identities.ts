import type { JWTPayload } from 'jose';
import { decodeJwt } from 'jose/jwt/decode';
import { BulwarkError } from '../base/errors.js';
import {
  type CredentialScheme,
  credentialsFor,
  TOKEN_VARIABLES,
  type TokenRole,
} from '../client/credentials.js';
import type { HeaderMap } from '../client/exchange.js';
import type { Actor } from '../findings/evidence.js';

export interface IdentityOptions extends CredentialScheme {
  /**
   * `other` is a second user, `narrow` is the owner with fewer scopes, and `foreign` is valid but was
   * issued for another resource. Tokens may be opaque.
   */
  tokens?: Partial<Record<TokenRole, string>>;
}

export interface Identity {
  actor: Actor;
  credentials: HeaderMap;
  token?: string;
  /** What the token says of itself, if it is a JWT. Not verified. */
  claims?: JWTPayload;
}

/** Without a token the owner has no credentials, and there is nobody else. */
export type Identities = { owner: Identity } & Partial<Record<TokenRole, Identity>>;

export const ANONYMOUS: Identity = { actor: 'anonymous', credentials: {} };

export function identityOf(actor: Actor, token: string, scheme: CredentialScheme): Identity {
  return { actor, token, credentials: credentialsFor(token, scheme), claims: claimsOf(token) };
}

/** Refuses tokens that could only give a wrong verdict. */
export function resolveIdentities(options: IdentityOptions): Identities {
  const identities: Identities = { owner: { actor: 'owner', credentials: {} } };
  for (const [role, variable] of Object.entries(TOKEN_VARIABLES) as [TokenRole, string][]) {
    const token = options.tokens?.[role];
    if (!token) continue;
    if (!options.tokens?.owner)
      throw unusable(
        `${variable} is set, but ${TOKEN_VARIABLES.owner} is not.`,
        "Set the owner's token too.",
      );
    if (role !== 'owner' && token === options.tokens.owner) {
      throw unusable(
        `${variable} is the same token as ${TOKEN_VARIABLES.owner}.`,
        `It must be ${PURPOSES[role]}.`,
      );
    }
    const identity = identityOf(role, token, options);
    const expiry = new Date(Number(identity.claims?.exp) * 1000);
    if (expiry.getTime() < Date.now())
      throw unusable(`The token in ${variable} expired at ${expiry.toISOString()}.`, 'Get a new one.');
    identities[role] = identity;
  }
  const { owner, other, narrow } = identities;
  if (isSameUser(owner, other) === true) {
    throw unusable(
      `${TOKEN_VARIABLES.other} is for the same user as ${TOKEN_VARIABLES.owner}: issuer and subject are equal.`,
      `It must be ${PURPOSES.other}.`,
    );
  }
  if (isSameUser(owner, narrow) === false) {
    throw unusable(
      `${TOKEN_VARIABLES.narrow} is not for the same user as ${TOKEN_VARIABLES.owner}.`,
      `It must be ${PURPOSES.narrow}.`,
    );
  }
  return identities;
}

export const PURPOSES: Record<TokenRole, string> = {
  owner: 'a token for this server',
  other: "a second user's token",
  foreign: 'a valid token that was issued for another resource',
  narrow: "the owner's token with fewer scopes",
};

/** `undefined` where a token does not say. */
export function isSameUser(a: Identity, b: Identity | undefined): boolean | undefined {
  if (!a.claims?.sub || !b?.claims?.sub) return undefined;
  return a.claims.sub === b.claims.sub && a.claims.iss === b.claims.iss;
}

function claimsOf(token: string): JWTPayload | undefined {
  try {
    return decodeJwt(token);
  } catch {
    return undefined;
  }
}

function unusable(message: string, nextStep: string): BulwarkError {
  return new BulwarkError('token-unusable', message, { nextStep });
}
