import {
  isInitializeRequest,
  WebStandardStreamableHTTPServerTransport as StreamableTransport,
} from '@modelcontextprotocol/server';
import { HEADER } from '../../protocol/revisions.js';
import { toAuthInfo } from '../caller.js';
import type { Servers } from '../servers.js';
import type { Settings } from '../settings.js';
import type { Endpoint, Exchange } from './endpoint.js';
import { createEventLog } from './events.js';
import { refusal, sessionNotFound, tooManySessions } from './refusal.js';
import type { Session, Sessions } from './sessions.js';

/** Streamable HTTP with sessions: revisions 2025-03-26 to 2025-11-25. */
export function streamableEndpoint(
  settings: Settings,
  sessions: Sessions,
  servers: Servers,
): Endpoint<StreamableTransport> {
  const createEventStore = createEventLog(settings);

  function forward(
    session: Session<StreamableTransport>,
    { request, body, outgoing, caller }: Exchange<StreamableTransport>,
  ): Promise<Response> {
    sessions.hold(session, outgoing);
    return session.transport.handleRequest(request, { parsedBody: body, authInfo: toAuthInfo(caller) });
  }

  async function open(exchange: Exchange<StreamableTransport>): Promise<Response> {
    const proposed = exchange.request.headers.get(HEADER.session);
    const session = sessions.start(
      exchange.caller,
      proposed,
      (id) => new StreamableTransport({ sessionIdGenerator: () => id, eventStore: createEventStore() }),
    );
    if (!session) return tooManySessions();
    session.transport.onclose = () => sessions.end(session);
    await servers.connect(session.transport);
    const response = await forward(session, exchange);
    if (!response.ok) sessions.end(session);
    return response;
  }

  return {
    sessionOf: (request) => sessions.find(request.headers.get(HEADER.session), StreamableTransport),
    async serve(exchange) {
      const { request, body, session } = exchange;
      if (!session) {
        if ([body].flat().some(isInitializeRequest)) return open(exchange);
        return request.headers.has(HEADER.session)
          ? sessionNotFound()
          : refusal(400, 'Mcp-Session-Id is required');
      }
      if (request.method === 'DELETE' && settings.has('session-after-delete')) {
        sessions.release(session);
        return new Response(null);
      }
      const opensStream = request.method === 'GET' && !request.headers.has(HEADER.lastEventId);
      if (opensStream && settings.has('session-stream-replaced'))
        session.transport.closeStandaloneSSEStream();
      return forward(session, exchange);
    },
  };
}
