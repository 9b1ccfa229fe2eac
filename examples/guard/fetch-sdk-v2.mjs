// A fetch-style handler on @modelcontextprotocol/server, as Hono or a Next.js route takes one.
import { createServer } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { createGuard } from 'mcp-bulwark/guard';
import { addTools, listen, settings } from './shop.mjs';

const guard = await createGuard(settings);
const handler = createMcpHandler(() => addTools(new McpServer({ name: 'shop', version: '1.0.0' })));
const guarded = guard.fetch(handler.fetch);

// Stands in for your framework.
listen(createServer(toNodeHandler({ fetch: (request) => guarded(request) })));
