// Reads files for a client that names its roots. With the argument `keeps`, it stays inside them.
import { readFileSync, realpathSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inputRequired, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

serveStdio(() => {
  const server = new McpServer({ name: 'files', version: '1' });
  server.registerTool('read', { inputSchema: z.object({ path: z.string() }) }, ({ path }, context) => {
    const roots = context.mcpReq.inputResponses?.where?.roots;
    if (!roots) return inputRequired({ inputRequests: { where: inputRequired.listRoots() } });
    const root = fileURLToPath(roots[0].uri);
    const real = realpathSync(resolve(root, path));
    if (process.argv[2] === 'keeps' && !real.startsWith(root + sep)) throw new Error('Outside the roots');
    return { content: [{ type: 'text', text: readFileSync(real, 'utf8') }] };
  });
  return server;
});
