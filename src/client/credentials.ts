import type { HeaderMap } from './exchange.js';

/** Where each token comes from. `NAME_FILE` names a file that holds it instead. */
export const TOKEN_VARIABLES = {
  owner: 'MCP_BULWARK_TOKEN',
  other: 'MCP_BULWARK_OTHER_TOKEN',
  foreign: 'MCP_BULWARK_FOREIGN_TOKEN',
  narrow: 'MCP_BULWARK_NARROW_TOKEN',
} as const;

export type TokenRole = keyof typeof TOKEN_VARIABLES;

export interface CredentialScheme {
  /** The header that carries a token. By default `Authorization`. */
  authHeader?: string;
  /** The word before the token. By default `Bearer` in `Authorization`, and none in another header. */
  authScheme?: string;
}

export function credentialsFor(
  token: string,
  { authHeader = 'authorization', authScheme }: CredentialScheme,
): HeaderMap {
  const name = authHeader.toLowerCase();
  // A token may have been copied together with its scheme.
  const scheme = authScheme ?? (name === 'authorization' && !token.includes(' ') ? 'Bearer' : '');
  return { [name]: scheme && !token.startsWith(`${scheme} `) ? `${scheme} ${token}` : token };
}
