import { randomUUID } from 'node:crypto';
import { exportJWK, generateKeyPair, type JWTPayload, jwtVerify, SignJWT } from 'jose';
import { listen } from '../net/listen.js';
import { signInPage } from './authorization/pages.js';
import { OAuthProxy } from './authorization/proxy.js';
import { ALL_SCOPES, SCOPE } from './caller.js';
import type { Settings } from './settings.js';

/** The four identities that an audit can use. */
export interface Tokens {
  owner: string;
  /** A second user. */
  other: string;
  /** The owner with fewer scopes. */
  narrow: string;
  /** The owner's, but issued for another resource. */
  foreign: string;
}

export interface Grant {
  user: string;
  audience: string;
  /** Default: all of them. */
  scopes?: string[];
  /** Negative for a token that has expired. Default: a day. */
  lifetimeSeconds?: number;
}

export interface Issuer {
  /** The `iss` of its tokens, and where discovery starts. */
  url: string;
  mint(grant: Grant): Promise<string>;
  /** The practice tokens for a resource, such as a guard in front of the lab. */
  tokensFor(audience: string): Promise<Tokens>;
  /** Checks signature, issuer and expiry, and leaves the audience to the resource. */
  verify(token: string): Promise<JWTPayload>;
  close(): Promise<void>;
}

const ALGORITHM = 'ES256';

/** An authorization server on a loopback port of its own, with a key that lasts as long as it does. */
export async function startIssuer(settings: Settings): Promise<Issuer> {
  const { users, tls } = settings;
  const { publicKey, privateKey } = await generateKeyPair(ALGORITHM);
  const header = { alg: ALGORITHM, kid: randomUUID() };
  const keys = [{ ...(await exportJWK(publicKey)), ...header, use: 'sig' }];
  const { origin: url, serve, close } = await listen({ tls });
  const thirdParty = await listen({ tls });

  // RFC 9068, section 2.
  const mint = ({ user, audience, scopes = ALL_SCOPES, lifetimeSeconds = 86_400 }: Grant): Promise<string> =>
    new SignJWT({ iss: url, sub: user, aud: audience, client_id: 'lab', scope: scopes.join(' ') })
      .setProtectedHeader({ ...header, typ: 'at+jwt' })
      .setJti(randomUUID())
      .setIssuedAt()
      .setExpirationTime(Math.floor(Date.now() / 1000) + lifetimeSeconds)
      .sign(privateKey);

  const proxy = new OAuthProxy(settings, { url, thirdParty: thirdParty.origin, mint });
  const metadata = { issuer: url, jwks_uri: `${url}/jwks`, scopes_supported: ALL_SCOPES, ...proxy.metadata };
  const documents = new Map<string, unknown>([
    ['/.well-known/oauth-authorization-server', metadata],
    ['/.well-known/openid-configuration', metadata],
    ['/jwks', { keys }],
  ]);
  serve(async (request) => {
    const document = documents.get(new URL(request.url).pathname);
    return document ? Response.json(document) : proxy.handle(request);
  });
  thirdParty.serve(async (request) =>
    signInPage(new URL(request.url).searchParams, `${url}/callback`, Object.values(users)),
  );

  return {
    url,
    mint,
    tokensFor: async (audience) => ({
      owner: await mint({ user: users.owner, audience }),
      other: await mint({ user: users.other, audience }),
      narrow: await mint({ user: users.owner, audience, scopes: [SCOPE.read] }),
      foreign: await mint({ user: users.owner, audience: 'https://elsewhere.example/mcp' }),
    }),
    verify: async (token) =>
      (await jwtVerify(token, publicKey, { issuer: url, requiredClaims: ['sub', 'exp'] })).payload,
    async close() {
      await Promise.all([close(), thirdParty.close()]);
    },
  };
}
