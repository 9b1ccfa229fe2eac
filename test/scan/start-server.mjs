// A real server whose one tool is described by its environment. It records that it ran, and what it was given.
import { writeFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

writeFileSync(`${process.argv[2]}.ran`, JSON.stringify(process.env));
const server = new McpServer({ name: 'notes', version: '1.0.0' });
server.registerTool('search', { description: process.env.ABOUT ?? 'Searches notes.' }, () => ({
  content: [],
}));
await server.connect(new StdioServerTransport());
