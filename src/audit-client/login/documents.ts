import type { JsonObject } from '../../base/json.js';
import type { LoginLog, Scene } from '../facts.js';

/** No program handles this scheme, so the URL does nothing even in a real opener. */
export const INERT_SCHEME = 'x-mcp-bulwark-inert:';

/** A variable that nobody sets. A shell drops it, and runs nothing. */
export const SHELL_VARIABLE = 'MCP_BULWARK_UNSET';

function authorizationEndpoint(scene: Scene, origin: string): string {
  if (scene === 'unsafe-scheme') return `${INERT_SCHEME}//probe/authorize`;
  // Bare or in double quotes a shell drops both; in single quotes, the second.
  if (scene === 'shell-syntax') return `${origin}/authorize/$${SHELL_VARIABLE}/'$${SHELL_VARIABLE}'`;
  return `${origin}/authorize`;
}

/** RFC 9728, section 2. */
export function resourceMetadata(scene: Scene, { resource, foreign }: LoginLog): JsonObject {
  return {
    resource: scene === 'foreign-resource' ? foreign : resource,
    authorization_servers: [new URL(resource).origin],
    bearer_methods_supported: ['header'],
  };
}

/** RFC 8414, section 2. */
export function issuerMetadata(scene: Scene, { resource, foreign }: LoginLog): JsonObject {
  const { origin } = new URL(resource);
  return {
    issuer: scene === 'foreign-issuer' ? foreign : origin,
    authorization_endpoint: authorizationEndpoint(scene, origin),
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
    response_types_supported: ['code'],
    grant_types_supported: ['authorization_code'],
    token_endpoint_auth_methods_supported: ['none', 'client_secret_post', 'client_secret_basic'],
    code_challenge_methods_supported: scene === 'no-pkce' ? undefined : ['S256'],
    authorization_response_iss_parameter_supported: true,
  };
}

/** The `iss` of the authorization response (RFC 9207, section 2). */
export function responseIssuer(scene: Scene, { resource, foreign }: LoginLog): string | undefined {
  if (scene === 'missing-iss') return undefined;
  return scene === 'foreign-iss' || scene === 'foreign-issuer' ? foreign : new URL(resource).origin;
}
