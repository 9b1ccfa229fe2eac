// A stateless server of both eras that uses the v2 SDK as intended.
import { createServer } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  hostHeaderValidationResponse,
  localhostAllowedHostnames,
  localhostAllowedOrigins,
  McpServer,
  OAuthError,
  OAuthErrorCode,
  originValidationResponse,
  requireBearerAuth,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { createVerifier, isOverRate, METADATA, METADATA_URL, port, url } from './shared.js';

const mcp = createMcpHandler(() => {
  const server = new McpServer({ name: 'v2', version: '1' }, { capabilities: { logging: {} } });
  server.registerTool(
    'announce',
    { description: "Writes the text to this request's log.", inputSchema: z.object({ text: z.string() }) },
    async ({ text }, context) => {
      await context.mcpReq.log('info', text);
      return { content: [{ type: 'text', text: 'Announced.' }] };
    },
  );
  return server;
});

const authenticate = requireBearerAuth({
  verifier: createVerifier((message) => new OAuthError(OAuthErrorCode.InvalidToken, message)),
  expectedResource: new URL(url),
  resourceMetadataUrl: METADATA_URL.href,
});

async function fetch(request) {
  const refused =
    hostHeaderValidationResponse(request, localhostAllowedHostnames()) ??
    originValidationResponse(request, localhostAllowedOrigins());
  if (refused) return refused;
  const { pathname } = new URL(request.url);
  if (pathname === METADATA_URL.pathname) return Response.json(METADATA);
  if (pathname !== '/mcp') return new Response(null, { status: 404 });
  const authInfo = await authenticate(request);
  if (authInfo instanceof Response) return authInfo;
  return isOverRate(authInfo) ? new Response(null, { status: 429 }) : mcp.fetch(request, { authInfo });
}

createServer(toNodeHandler({ fetch })).listen(port, '127.0.0.1');
