// Express, with sessions, on @modelcontextprotocol/sdk.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import express from 'express';
import { createGuard } from 'mcp-bulwark/guard';
import { addTools, listen, settings } from './shop.mjs';

const guard = await createGuard(settings);
const transports = new Map();
const app = express();

app.use(guard.express());
app.use(express.json({ limit: '4mb' }));
app.get('/health', (_, response) => response.send('ok'));

app.all('/mcp', async (request, response) => {
  let transport = transports.get(request.headers['mcp-session-id']);
  if (!transport) {
    transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => transports.set(id, transport),
      onsessionclosed: (id) => transports.delete(id),
    });
    await addTools(new McpServer({ name: 'shop', version: '1.0.0' })).connect(transport);
  }
  await transport.handleRequest(request, response, request.body);
});

listen(createServer(app));
