import type { ServerResponse } from 'node:http';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import type { Transport } from '@modelcontextprotocol/server';
import { ERROR_CODE } from '../../protocol/jsonrpc.js';
import { type Caller, toAuthInfo } from '../caller.js';
import type { Servers } from '../servers.js';
import type { Settings } from '../settings.js';
import type { Endpoint } from './endpoint.js';
import { methodNotAllowed, refusal, sessionNotFound, tooManySessions } from './refusal.js';
import type { Session, Sessions } from './sessions.js';

export const MESSAGES_PATH = '/messages';

function idOf(request: Request): string | null {
  return new URL(request.url).searchParams.get('sessionId');
}

/** The SDK's transport has no option for its id, so the field is overwritten. */
function createTransport(id: string, outgoing: ServerResponse): SSEServerTransport {
  return Object.assign(new SSEServerTransport(MESSAGES_PATH, outgoing), { _sessionId: id });
}

/** The two endpoints of HTTP+SSE (revision 2024-11-05): the stream, and where its messages are POSTed. */
export function sseEndpoints(
  { has }: Settings,
  sessions: Sessions,
  servers: Servers,
): Record<'stream' | 'messages', Endpoint<SSEServerTransport>> {
  /** A correct server ignores an id on the GET. A flawed one takes it for a client that reconnects. */
  function reconnect(
    id: string | null,
    caller: Caller,
    outgoing: ServerResponse,
  ): Session<SSEServerTransport> | undefined {
    const session = sessions.find(id, SSEServerTransport);
    if (!session) return undefined;
    if (!has(session.opener.user === caller.user ? 'session-stream-replaced' : 'session-owner-stream'))
      return undefined;
    const displaced = session.transport;
    session.transport = createTransport(session.id, outgoing);
    void displaced.close();
    return session;
  }

  return {
    stream: {
      sessionOf: () => undefined,
      async serve({ request, outgoing, caller }) {
        if (request.method !== 'GET') return methodNotAllowed('GET');
        const id = idOf(request);
        const session =
          reconnect(id, caller, outgoing) ??
          sessions.start(caller, id, (minted) => createTransport(minted, outgoing));
        if (!session) return tooManySessions();
        const { transport } = session;
        transport.onclose = () => session.transport === transport && sessions.end(session);
        sessions.hold(session, outgoing);
        // Only the v1 SDK has this transport. It differs from v2's interface in types alone.
        await servers.connect(transport as Transport);
        return undefined;
      },
    },
    messages: {
      sessionOf: (request) => sessions.find(idOf(request), SSEServerTransport),
      async serve({ request, body, caller, session }) {
        if (request.method !== 'POST') return methodNotAllowed('POST');
        if (!session) return sessionNotFound();
        try {
          await session.transport.handleMessage(body, { authInfo: toAuthInfo(caller) });
        } catch {
          return refusal(400, 'Invalid request', { code: ERROR_CODE.invalidRequest });
        }
        return new Response('Accepted', { status: 202 });
      },
    },
  };
}
