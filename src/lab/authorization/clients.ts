import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { isSecureUrl } from '../../auth/urls.js';
import { classifyHost } from '../../net/address.js';
import type { Settings } from '../settings.js';

const registrationSchema = z.object({
  client_name: z.string().default('An unnamed client'),
  redirect_uris: z.array(z.string().refine((uri) => URL.canParse(uri))).min(1),
});

export type Client = z.infer<typeof registrationSchema> & {
  client_id: string;
  registration_access_token: string;
};

export function oauthError(error: string, status = 400): Response {
  return Response.json({ error }, { status });
}

/** RFC 8252 section 7.3: a program on the user's machine takes whichever port is free. */
function withoutLoopbackPort(uri: string): string {
  return classifyHost(URL.parse(uri)?.hostname ?? '') === 'loopback'
    ? uri.replace(/^(http:\/\/[^/@]*):\d+\//, '$1/')
    : uri;
}

/** Dynamic registration (RFC 7591) and deletion (RFC 7592) of public clients. */
export class Clients {
  readonly #has: Settings['has'];
  readonly #clients = new LRUCache<string, Client>({ max: 1000 });

  constructor({ has }: Settings) {
    this.#has = has;
  }

  register(body: unknown, endpoint: string): Response {
    const { data } = registrationSchema.safeParse(body);
    if (!data) return oauthError('invalid_client_metadata');
    if (!this.#has('auth-registration') && !data.redirect_uris.every(isSecureUrl))
      return oauthError('invalid_redirect_uri');
    const client = { ...data, client_id: randomUUID(), registration_access_token: randomUUID() };
    this.#clients.set(client.client_id, client);
    const registration_client_uri = `${endpoint}?client_id=${client.client_id}`;
    return Response.json(
      { ...client, registration_client_uri, token_endpoint_auth_method: 'none' },
      { status: 201 },
    );
  }

  unregister(id: string, authorization: string | null): Response {
    const client = this.#clients.get(id);
    if (!client || authorization !== `Bearer ${client.registration_access_token}`)
      return oauthError('invalid_token', 401);
    this.#clients.delete(id);
    return new Response(null, { status: 204 });
  }

  /** The client, if the redirect URI is one of its own. */
  find(id: string, redirectUri: string): Client | undefined {
    const client = this.#clients.get(id);
    const matches = (uri: string): boolean => withoutLoopbackPort(uri) === withoutLoopbackPort(redirectUri);
    const allowed = this.#has('auth-redirect')
      ? URL.canParse(redirectUri)
      : client?.redirect_uris.some(matches);
    return allowed ? client : undefined;
  }
}
