import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import {
  createMcpHandler,
  DEFAULT_MAX_REQUEST_BODY_SIZE,
  isLegacyRequest,
  type McpHttpHandler,
  readRequestBody,
  type Server,
  WebStandardStreamableHTTPServerTransport as StreamableTransport,
  type Transport,
} from '@modelcontextprotocol/server';
import { type Era, HEADER } from '../../protocol/revisions.js';

const MAX_SESSIONS = 200;

export const emptyResponse = (status: number): Response => new Response(null, { status });

/** One URL that serves every revision: modern, Streamable HTTP with sessions, and HTTP+SSE. */
export class McpEndpoint {
  readonly modern: McpHttpHandler;
  readonly #create: (era: Era) => Server;
  readonly #sessions = new Map<string, StreamableTransport | SSEServerTransport>();

  constructor(create: (era: Era) => Server) {
    this.#create = create;
    this.modern = createMcpHandler(() => create('modern'), { legacy: 'reject' });
  }

  /** Gives nothing where it wrote to `outgoing` itself. */
  async handle(request: Request, outgoing: ServerResponse): Promise<Response | undefined> {
    const { pathname, searchParams } = new URL(request.url);
    const id = request.headers.get(HEADER.session) ?? searchParams.get('sessionId');
    if (!(await isLegacyRequest(request))) return this.modern.fetch(request);
    if (id !== null) return this.#continue(id, request);
    if (this.#sessions.size >= MAX_SESSIONS) return emptyResponse(503);
    if (request.method === 'GET') {
      const transport = new SSEServerTransport(pathname, outgoing);
      this.#sessions.set(transport.sessionId, transport);
      // Only the v1 SDK has this transport. It differs from v2's interface in types alone.
      await this.#create('legacy').connect(transport as Transport);
      return undefined;
    }
    const transport: StreamableTransport = new StreamableTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (minted) => void this.#sessions.set(minted, transport),
    });
    await this.#create('legacy').connect(transport);
    return transport.handleRequest(request);
  }

  async close(): Promise<void> {
    await Promise.all([this.modern, ...this.#sessions.values()].map((part) => part.close()));
  }

  async #continue(id: string, request: Request): Promise<Response> {
    const transport = this.#sessions.get(id);
    if (!transport) return emptyResponse(404);
    if (transport instanceof StreamableTransport) return transport.handleRequest(request);
    await transport.handleMessage(JSON.parse(await bodyOf(request)));
    return emptyResponse(202);
  }
}

/** Throws past the SDK's limit on size. */
export async function bodyOf(request: Request): Promise<string> {
  const read = await readRequestBody(request, DEFAULT_MAX_REQUEST_BODY_SIZE);
  if (read.tooLarge) throw new Error('The body is too large.');
  return read.text;
}
