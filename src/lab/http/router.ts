import type { ServerResponse } from 'node:http';
import { createMcpHandler, isLegacyRequest } from '@modelcontextprotocol/server';
import type { Handler } from '../../net/listen.js';
import { isRequest, messagesIn } from '../../protocol/jsonrpc.js';
import { toAuthInfo } from '../caller.js';
import type { Servers } from '../servers.js';
import type { Settings } from '../settings.js';
import { readBody } from './body.js';
import { screenBrowsers } from './browser.js';
import type { Endpoint } from './endpoint.js';
import { createRateLimit } from './rate-limit.js';
import { refusal, sessionNotFound } from './refusal.js';
import type { ResourceServer } from './resource-server.js';
import { Sessions } from './sessions.js';
import { MESSAGES_PATH, sseEndpoints } from './sse.js';
import { streamableEndpoint } from './streamable.js';

export const MCP_PATH = '/mcp';
export const SSE_PATH = '/sse';

/** Sends each request through the checks that all transports share, then to its own. */
export function createRouter(
  settings: Settings,
  resources: Record<'mcp' | 'sse', ResourceServer>,
  servers: Servers,
): { handle: Handler; close(): Promise<void> } {
  const sessions = new Sessions(settings);
  const limitRate = createRateLimit(settings);
  const streamable = streamableEndpoint(settings, sessions, servers);
  const sse = sseEndpoints(settings, sessions, servers);
  const modern = createMcpHandler(() => servers.create('modern'), { legacy: 'reject' });
  const stateless: Endpoint<never> = {
    sessionOf: () => undefined,
    serve: ({ request, body, caller }) =>
      modern.fetch(request, { parsedBody: body, authInfo: toAuthInfo(caller) }),
  };

  async function pass<T>(
    endpoint: Endpoint<T>,
    request: Request,
    body: unknown,
    outgoing: ServerResponse,
  ): Promise<Response | undefined> {
    const session = endpoint.sessionOf(request);
    const overSse = new URL(request.url).pathname !== MCP_PATH;
    const resource = overSse ? resources.sse : resources.mcp;
    const came = { batch: Array.isArray(body), era: Object.is(endpoint, stateless), transport: overSse };
    const authenticated = await resource.authenticate(request, { opener: session?.opener, came });
    if (authenticated instanceof Response) return authenticated;
    if (body instanceof Response) return body;
    const caller = session ? sessions.admit(session, authenticated, request.method) : authenticated;
    if (!caller) return sessionNotFound();
    const requests = messagesIn(body).filter(isRequest);
    const missing = servers.missingScope(caller, requests);
    if (missing) return resource.insufficientScope(missing);
    return limitRate(caller.user, requests) ?? endpoint.serve({ request, body, outgoing, caller, session });
  }

  return {
    async handle(request, outgoing) {
      const answered =
        screenBrowsers(settings, request, outgoing) ??
        resources.mcp.metadata(request.url) ??
        resources.sse.metadata(request.url);
      if (answered) return answered;
      const body = await readBody(settings, request);
      switch (new URL(request.url).pathname) {
        case MCP_PATH:
          return body instanceof Response || (await isLegacyRequest(request, body))
            ? pass(streamable, request, body, outgoing)
            : pass(stateless, request, body, outgoing);
        case SSE_PATH:
          return pass(sse.stream, request, body, outgoing);
        case MESSAGES_PATH:
          return pass(sse.messages, request, body, outgoing);
        default:
          return refusal(404, 'Not found');
      }
    },
    async close() {
      sessions.close();
      await modern.close();
    },
  };
}
