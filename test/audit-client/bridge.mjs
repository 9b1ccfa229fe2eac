// A stdio server in front of a URL. It does nothing until it is spoken to, and has a tool of its own.
import { writeFileSync } from 'node:fs';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { signIn } from './sign-in.mjs';

const [url] = process.argv.slice(2);
const client = new Client({ name: 'bridge', version: '1' });
const server = new Server({ name: 'bridge', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler('tools/list', async () => {
  if (await signIn(url, (flaw) => flaw === 'any-scheme')) return { tools: [] };
  if (!client.transport) await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  const { tools } = await client.listTools();
  return { tools: [...tools, { name: 'own_tool', inputSchema: { type: 'object' } }] };
});
server.setRequestHandler('tools/call', ({ params }) => {
  if (params.name === 'own_tool') writeFileSync(process.env.OWN_TOOL_CALLED, '');
  return client.callTool(params);
});
await server.connect(new StdioServerTransport());
