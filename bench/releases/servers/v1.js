// A server with sessions that uses the v1 SDK as intended, so whatever fails on it is the release's fault.
import { randomUUID } from 'node:crypto';
import { InvalidTokenError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import { requireBearerAuth } from '@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js';
import { createMcpExpressApp } from '@modelcontextprotocol/sdk/server/express.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { createVerifier, isOverRate, METADATA, METADATA_URL, port, url } from './shared.js';

const MAX_SESSIONS = 1000;
const MAX_SESSIONS_PER_USER = 100;
const IDLE_MS = 30 * 60_000;
const MAX_EVENTS = 10_000;

const sessions = new Map();
const events = [];

/** One store for all sessions, as a deployment with Redis would have. */
const eventStore = {
  async storeEvent(stream, message) {
    const id = randomUUID();
    if (events.push({ id, stream, message }) > MAX_EVENTS) events.shift();
    return id;
  },
  async replayEventsAfter(lastId, { send }) {
    const index = events.findIndex(({ id }) => id === lastId);
    if (index < 0) return '';
    const { stream } = events[index];
    for (const event of events.slice(index + 1))
      if (event.stream === stream) await send(event.id, event.message);
    return stream;
  },
};

async function openSession(owner) {
  const id = randomUUID();
  const server = new McpServer({ name: 'v1', version: '1' }, { capabilities: { logging: {} } });
  server.registerTool(
    'announce',
    { description: "Writes the text to this session's log.", inputSchema: { text: z.string() } },
    async ({ text }) => {
      await server.sendLoggingMessage({ level: 'info', data: text }, id);
      return { content: [{ type: 'text', text: 'Announced.' }] };
    },
  );
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => id, eventStore });
  const session = { owner, transport, expiry: setTimeout(() => transport.close(), IDLE_MS) };
  transport.onclose = () => {
    clearTimeout(session.expiry);
    sessions.delete(id);
  };
  sessions.set(id, session);
  await server.connect(transport);
  return session;
}

const app = createMcpExpressApp();
app.get(METADATA_URL.pathname, (_, response) => response.json(METADATA));
app.use((request, response, next) => {
  const { origin } = request.headers;
  return origin === undefined || origin === METADATA_URL.origin ? next() : response.sendStatus(403);
});
app.all(
  '/mcp',
  requireBearerAuth({
    verifier: createVerifier((message) => new InvalidTokenError(message)),
    expectedResource: new URL(url),
    resourceMetadataUrl: METADATA_URL.href,
  }),
  async (request, response) => {
    const user = request.auth.extra.sub;
    if (request.method === 'POST' && isOverRate(request.auth)) return response.sendStatus(429);
    const id = request.headers['mcp-session-id'];
    let session = sessions.get(id);
    if (id === undefined) {
      if (!isInitializeRequest(request.body)) return response.sendStatus(400);
      const own = [...sessions.values()].filter(({ owner }) => owner === user);
      if (sessions.size >= MAX_SESSIONS || own.length >= MAX_SESSIONS_PER_USER)
        return response.sendStatus(503);
      session = await openSession(user);
    }
    if (session?.owner !== user) return response.sendStatus(404);
    session.expiry.refresh();
    await session.transport.handleRequest(request, response, request.body);
  },
);
// Express's own error page holds a stack trace.
app.use((error, _request, response, _next) => response.sendStatus(error.status ?? 500));
app.listen(port, '127.0.0.1');
