// node:http on @modelcontextprotocol/server, which serves both eras without sessions.
import { createServer } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { createGuard } from 'mcp-bulwark/guard';
import { addTools, listen, settings } from './shop.mjs';

const guard = await createGuard(settings);
const handler = createMcpHandler(() => addTools(new McpServer({ name: 'shop', version: '1.0.0' })));

listen(createServer(guard.node(toNodeHandler(handler))));
