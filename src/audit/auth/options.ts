import type { OAuthClient } from '../../auth/login/registration.js';

/** The options of `audit` that only the Auth family reads. */
export interface AuthOptions {
  /** Allows registering clients with the authorization server. They are deleted where it permits that. */
  register?: boolean;
  /** A client that the authorization server already knows, as which to test PKCE and redirects. */
  client?: OAuthClient;
  /** The loopback port at which the server has been told to find its upstream API. */
  upstreamPort?: number;
}
