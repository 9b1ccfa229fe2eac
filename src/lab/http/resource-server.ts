import {
  bearerAuthChallengeResponse,
  getOAuthProtectedResourceMetadataUrl,
  OAuthError,
  OAuthErrorCode,
} from '@modelcontextprotocol/server';
import { decodeJwt, type JWTPayload } from 'jose';
import { ALL_SCOPES, ANONYMOUS, type Caller } from '../caller.js';
import type { Issuer } from '../issuer.js';
import type { Settings } from '../settings.js';

/** What a flawed server may take in place of a token. */
export interface Circumstances {
  /** Who opened the session that the request names. */
  opener: Caller | undefined;
  came: Record<Settings['bypass'], boolean>;
}

/** The lab's side of OAuth: it checks tokens, and says where to get one. */
export class ResourceServer {
  readonly #settings: Settings;
  readonly #issuer: Issuer;
  readonly #resource: string;
  readonly #audiences: string[];
  readonly #metadataUrl: string | undefined;

  /** `audiences` are all the URLs of this server, of which `resource` is one. */
  constructor(settings: Settings, issuer: Issuer, resource: string, audiences: string[]) {
    this.#settings = settings;
    this.#issuer = issuer;
    this.#resource = resource;
    this.#audiences = audiences;
    if (settings.auth && !settings.has('auth-metadata'))
      this.#metadataUrl = getOAuthProtectedResourceMetadataUrl(new URL(resource));
  }

  /** The document of RFC 9728, if `url` is where it is published. */
  metadata(url: string): Response | undefined {
    if (url !== this.#metadataUrl) return undefined;
    return Response.json({
      resource: this.#resource,
      authorization_servers: [this.#issuer.url],
      scopes_supported: ALL_SCOPES,
      bearer_methods_supported: ['header'],
    });
  }

  async authenticate(request: Request, { opener, came }: Circumstances): Promise<Caller | Response> {
    const { auth, has, bypass } = this.#settings;
    if (!auth) return ANONYMOUS;
    const token =
      /^Bearer +(\S+)$/i.exec(request.headers.get('authorization') ?? '')?.[1] ??
      (has('auth-query-token') ? new URL(request.url).searchParams.get('access_token') : null);
    if (token) return (await this.#callerOf(token)) ?? this.#challenge('The token is not valid here');
    if (has('session-as-auth') && opener) return opener;
    if (has('auth-required') || (has('auth-bypass') && came[bypass])) return ANONYMOUS;
    return this.#challenge('A bearer token is required');
  }

  /** Authorization, Scope Challenge Handling. */
  insufficientScope(scope: string): Response {
    return this.#challenge('The token lacks a scope', OAuthErrorCode.InsufficientScope, [scope]);
  }

  async #callerOf(token: string): Promise<Caller | undefined> {
    const { has } = this.#settings;
    let claims: JWTPayload;
    try {
      claims = has('auth-invalid-token') ? decodeJwt(token) : await this.#issuer.verify(token);
    } catch {
      return has('auth-invalid-token') ? ANONYMOUS : undefined;
    }
    const isOurs = this.#audiences.some((audience) => [claims.aud].flat().includes(audience));
    if (!isOurs && !has('auth-audience')) return undefined;
    return { user: String(claims.sub), scopes: String(claims.scope).split(' '), token };
  }

  #challenge(message: string, code = OAuthErrorCode.InvalidToken, requiredScopes = ALL_SCOPES): Response {
    return bearerAuthChallengeResponse(new OAuthError(code, message), {
      requiredScopes,
      resourceMetadataUrl: this.#metadataUrl,
    });
  }
}
