export const { url, port, issuer, claims } = JSON.parse(process.env.BENCH);

export const METADATA_URL = new URL('/.well-known/oauth-protected-resource/mcp', url);
export const METADATA = { resource: url, authorization_servers: [issuer] };

/** A token verifier for either SDK. It reports the audience, and leaves checking it to the SDK. */
export function createVerifier(invalidTokenError) {
  return {
    async verifyAccessToken(token) {
      if (!Object.hasOwn(claims, token)) throw invalidTokenError('Unknown token');
      const { client_id, sub, scope, exp, aud } = claims[token];
      return {
        token,
        clientId: client_id,
        scopes: scope.split(' '),
        expiresAt: exp,
        resource: new URL(aud),
        extra: { sub },
      };
    },
  };
}

const requests = new Map();
setInterval(() => requests.clear(), 60_000).unref();

/** Counts a request. Each user has 600 a minute. */
export function isOverRate({ extra: { sub } }) {
  requests.set(sub, (requests.get(sub) ?? 0) + 1);
  return requests.get(sub) > 600;
}
