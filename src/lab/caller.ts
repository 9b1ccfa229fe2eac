import type { AuthInfo, ServerContext } from '@modelcontextprotocol/server';

export const SCOPE = { read: 'notes:read', write: 'notes:write', admin: 'admin' } as const;
export const ALL_SCOPES: string[] = Object.values(SCOPE);

export interface Caller {
  user: string;
  scopes: string[];
  token?: string;
}

/** The caller where there is no token: over stdio, with `auth` off, or through a hole in it. */
export const ANONYMOUS: Caller = { user: 'anonymous', scopes: ALL_SCOPES };

/** The SDKs carry a caller to the handlers as `AuthInfo`, which has no field for the user. */
export function toAuthInfo({ user, scopes, token = '' }: Caller): AuthInfo {
  return { token, clientId: 'lab', scopes, extra: { sub: user } };
}

export function callerOf(context: ServerContext): Caller {
  const info = context.http?.authInfo;
  return info ? { user: String(info.extra?.sub), scopes: info.scopes, token: info.token } : ANONYMOUS;
}
