import { hash, randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { tryParseJson } from '../../base/json.js';
import { ALL_SCOPES } from '../caller.js';
import type { Settings } from '../settings.js';
import { Clients, oauthError } from './clients.js';
import { consentPage } from './pages.js';

/** One authorization request on its way. Each step takes it under a new, single-use name. */
interface Flow {
  query: URLSearchParams;
  redirectUri: string;
  scopes: string[];
  awaits: 'consent' | 'sign-in' | 'redemption';
  user?: string;
}

export interface ProxyOptions {
  url: string;
  /** Where users sign in. It knows the proxy as one client, whoever the proxy's client is. */
  thirdParty: string;
  mint(grant: { user: string; audience: string; scopes: string[] }): Promise<string>;
}

function redirect(to: string, parameters: Record<string, string | null>, headers = {}): Response {
  const location = new URL(to);
  for (const [name, value] of Object.entries(parameters))
    if (value !== null) location.searchParams.set(name, value);
  return new Response(null, { status: 303, headers: { location: location.href, ...headers } });
}

/** An authorization server that leaves sign-in to a third party, as MCP servers in front of an API do. */
export class OAuthProxy {
  readonly #settings: Settings;
  readonly #options: ProxyOptions;
  readonly #clients: Clients;
  readonly #flows = new LRUCache<string, Flow>({ max: 1000, ttl: 10 * 60_000 });

  constructor(settings: Settings, options: ProxyOptions) {
    this.#settings = settings;
    this.#options = options;
    this.#clients = new Clients(settings);
  }

  get metadata(): Record<string, unknown> {
    const { url } = this.#options;
    return {
      authorization_endpoint: `${url}/authorize`,
      token_endpoint: `${url}/token`,
      registration_endpoint: `${url}/register`,
      response_types_supported: ['code'],
      grant_types_supported: ['authorization_code'],
      token_endpoint_auth_methods_supported: ['none'],
      authorization_response_iss_parameter_supported: true,
      ...(!this.#settings.has('auth-pkce') && { code_challenge_methods_supported: ['S256'] }),
    };
  }

  async handle(request: Request): Promise<Response> {
    const { pathname, searchParams: query } = new URL(request.url);
    const form = async (): Promise<URLSearchParams> => new URLSearchParams(await request.text());
    switch (`${request.method} ${pathname}`) {
      case 'POST /register':
        return this.#clients.register(tryParseJson(await request.text()), `${this.#options.url}/register`);
      case 'DELETE /register':
        return this.#clients.unregister(query.get('client_id') ?? '', request.headers.get('authorization'));
      case 'GET /authorize':
        return this.#authorize(query);
      case 'POST /consent': {
        const flow = this.#take((await form()).get('ticket'), 'consent', request);
        return flow ? this.#forward(flow) : oauthError('invalid_request');
      }
      case 'GET /callback': {
        const flow = this.#take(query.get('state'), 'sign-in', request);
        if (!flow) return oauthError('invalid_request');
        return this.#answer(flow, {
          code: this.#keep({ ...flow, awaits: 'redemption', user: query.get('code') ?? '' }),
        });
      }
      case 'POST /token':
        return this.#redeem(await form());
      default:
        return new Response(null, { status: 404 });
    }
  }

  #authorize(query: URLSearchParams): Response {
    const { has } = this.#settings;
    const redirectUri = query.get('redirect_uri') ?? '';
    const client = this.#clients.find(query.get('client_id') ?? '', redirectUri);
    if (!client) return oauthError('invalid_request');
    const flow: Flow = {
      query,
      redirectUri,
      scopes: query.get('scope')?.split(' ') ?? ALL_SCOPES,
      awaits: 'consent',
    };
    if (query.get('response_type') !== 'code')
      return this.#answer(flow, { error: 'unsupported_response_type' });
    const challenged = query.has('code_challenge') && query.get('code_challenge_method') === 'S256';
    if (!challenged && !has('auth-pkce')) return this.#answer(flow, { error: 'invalid_request' });
    if (has('auth-proxy-consent')) return this.#forward(flow);
    return consentPage(client.client_name, redirectUri, flow.scopes, this.#keep(flow));
  }

  #forward(flow: Flow): Response {
    const { url, thirdParty } = this.#options;
    const state = this.#keep({ ...flow, awaits: 'sign-in' });
    const parameters = {
      response_type: 'code',
      client_id: 'lab-proxy',
      redirect_uri: `${url}/callback`,
      state,
    };
    return redirect(`${thirdParty}/authorize`, parameters, {
      'set-cookie': `ticket=${state}; HttpOnly; SameSite=Lax`,
    });
  }

  #answer({ redirectUri, query }: Flow, parameters: Record<string, string>): Response {
    return redirect(redirectUri, { ...parameters, state: query.get('state'), iss: this.#options.url });
  }

  async #redeem(form: URLSearchParams): Promise<Response> {
    const flow = this.#take(form.get('code'), 'redemption');
    if (!flow?.user || form.get('client_id') !== flow.query.get('client_id'))
      return oauthError('invalid_grant');
    const proven =
      hash('sha256', form.get('code_verifier') ?? '', 'base64url') === flow.query.get('code_challenge');
    if (!proven && !this.#settings.has('auth-pkce')) return oauthError('invalid_grant');
    const { user, scopes, query } = flow;
    const token = await this.#options.mint({ user, scopes, audience: query.get('resource') ?? '' });
    return Response.json(
      { access_token: token, token_type: 'Bearer' },
      { headers: { 'cache-control': 'no-store' } },
    );
  }

  #keep(flow: Flow): string {
    const name = randomUUID();
    this.#flows.set(name, flow);
    return name;
  }

  /** @param browser Must hold the name as a cookie too, so that another site cannot take this step for the user. */
  #take(name: string | null, step: Flow['awaits'], browser?: Request): Flow | undefined {
    const flow = this.#flows.get(name ?? '');
    if (flow?.awaits !== step || (browser && !browser.headers.get('cookie')?.includes(`ticket=${name}`)))
      return undefined;
    this.#flows.delete(name ?? '');
    return flow;
  }
}
