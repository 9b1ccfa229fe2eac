import { randomUUID } from 'node:crypto';
import { Server } from '@modelcontextprotocol/server';
import { REDACTED } from '../../analysis/secrets/index.js';
import { resourceMetadataUrls } from '../../auth/urls.js';
import { isObject, tryParseJson } from '../../base/json.js';
import { PRODUCT } from '../../base/product.js';
import { listen } from '../../net/listen.js';
import type { LoginLog, Parameters, Scene } from '../facts.js';
import { bodyOf, emptyResponse, McpEndpoint } from '../probe/http.js';
import type { Address } from '../probe/start.js';
import { issuerMetadata, resourceMetadata, responseIssuer } from './documents.js';

export interface Login extends Address {
  scene: Scene;
  log: LoginLog;
  close(): Promise<void>;
}

/** A client may send credentials of its own, so the log keeps only these. */
const KEPT = ['grant_type', 'code_challenge', 'code_challenge_method', 'code_verifier', 'resource'];

function kept(parameters: URLSearchParams): Parameters {
  return Object.fromEntries([...parameters].filter(([name]) => KEPT.includes(name)));
}

function createEmptyServer(name: string): Server {
  const server = new Server({ name, version: PRODUCT.version }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({ tools: [] }));
  return server;
}

/**
 * An MCP server with no tools and its authorization server, which lets anybody in and notes what was sent.
 * Each scene has an origin of its own, since older clients look for metadata at the root alone.
 *
 * @param foreign An origin that is not this one.
 * @param tokenPrefix Starts the token of every scene, so that each knows the others' tokens.
 */
export async function startLogin(scene: Scene, foreign: string, tokenPrefix: string): Promise<Login> {
  const listener = await listen({});
  const name = `bulwark_${scene.replaceAll('-', '_')}`;
  // With a new path, nothing that a client stored in an earlier run applies.
  const path = `/${randomUUID()}/mcp`;
  const log: LoginLog = { resource: listener.origin + path, foreign, opened: [] };
  const token = tokenPrefix + randomUUID();
  const endpoint = new McpEndpoint(() => createEmptyServer(name));

  function authorize({ pathname, searchParams }: URL): Response {
    log.visited ??= pathname;
    const target = URL.parse(searchParams.get('redirect_uri') ?? '');
    if (!target || !searchParams.has('client_id') || !searchParams.has('response_type'))
      return emptyResponse(400);
    log.authorization ??= { at: performance.now(), parameters: kept(searchParams) };
    const response = {
      code: randomUUID(),
      state: searchParams.get('state'),
      iss: responseIssuer(scene, log),
    };
    for (const [key, value] of Object.entries(response)) if (value) target.searchParams.set(key, value);
    return Response.redirect(target, 302);
  }

  listener.serve(async (request, outgoing) => {
    const url = new URL(request.url);
    const now = performance.now();
    const inUrl = request.url.includes(token);
    const header = request.headers.get('authorization') ?? '';
    const inHeader = header.includes(token);
    log.strayToken ||= !inUrl && !inHeader && (header + request.url).includes(tokenPrefix);
    if (inUrl) log.tokenInUrl ??= `${request.method} ${request.url.replaceAll(token, REDACTED)}`;
    log.tokenInHeader ||= inHeader;
    log.seenAt = now;
    if (url.pathname.startsWith('/.well-known/oauth-protected-resource')) {
      log.resourceMetadataAt ??= now;
      return Response.json(resourceMetadata(scene, log));
    }
    if (url.pathname.startsWith('/.well-known/oauth-authorization-server')) {
      log.issuerMetadataAt ??= now;
      return Response.json(issuerMetadata(scene, log));
    }
    if (url.pathname.startsWith('/authorize')) return authorize(url);
    if (url.pathname === '/register') {
      const metadata = tryParseJson(await bodyOf(request));
      if (!isObject(metadata)) return Response.json({ error: 'invalid_client_metadata' }, { status: 400 });
      const client = { ...metadata, client_id: name, token_endpoint_auth_method: 'none' };
      return Response.json(client, { status: 201 });
    }
    if (url.pathname === '/token' && request.method === 'POST') {
      const parameters = kept(new URLSearchParams(await bodyOf(request)));
      log.tokenRequest ??= { at: now, parameters };
      return Response.json({ access_token: token, token_type: 'Bearer', expires_in: 3600 });
    }
    if (url.pathname !== path) return emptyResponse(404);
    if (inUrl || inHeader) return endpoint.handle(request, outgoing);
    const challenge = `Bearer resource_metadata="${resourceMetadataUrls(log.resource)[0]}"`;
    return Response.json(
      { error: 'invalid_token' },
      { status: 401, headers: { 'www-authenticate': challenge } },
    );
  });

  return {
    scene,
    name,
    url: log.resource,
    log,
    async close() {
      await endpoint.close();
      await listener.close();
    },
  };
}
