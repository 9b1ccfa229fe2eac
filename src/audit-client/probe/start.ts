import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { builtScript } from '../../base/product.js';
import { listen } from '../../net/listen.js';
import type { Era } from '../../protocol/revisions.js';
import type { FeatureLog, ServerName } from '../facts.js';
import { emptyResponse, McpEndpoint } from './http.js';
import { ProbeServer } from './server.js';

/** The ways in which a client can reach a server. */
export interface Address {
  name: string;
  url: string;
  /** Absent for a server that wants a token. */
  command?: string[];
}

export interface Probe extends Address {
  /** The URL that its elicitation offers. */
  link: string;
  close(): Promise<void>;
}

const RELAY = builtScript('audit-client/probe/relay.js');

/**
 * Serves one probe server over HTTP and stdio at once.
 *
 * @param folder A private folder, for the socket behind stdio.
 */
export async function startProbe(name: ServerName, log: FeatureLog, folder: string): Promise<Probe> {
  const listener = await listen({});
  // Nobody who was not told the URL, such as a web page, can add to the log.
  const key = randomUUID();
  const [url, link] = [`${listener.origin}/${key}/mcp`, `${listener.origin}/${key}/link`];
  const onToolsChanged = (): void => endpoint.modern.notify.toolsChanged();
  const create = (era: Era): ProbeServer => new ProbeServer({ name, log, link, onToolsChanged }, era);
  const endpoint = new McpEndpoint(create);
  listener.serve(async (request, outgoing) => {
    const [asked, query] = request.url.split('?');
    if (asked === link) {
      log.linkVisitedAt ??= performance.now();
      return new Response('mcp-bulwark saw this visit. You can close the page.');
    }
    if (asked !== url) return emptyResponse(404);
    log.seenAt = performance.now();
    log.transport = query?.includes('sessionId=') ? 'sse' : 'http';
    return endpoint.handle(request, outgoing);
  });

  const closers = new Set<() => void>();
  const relays = createServer((socket) => {
    const served = serveStdio(({ era }) => create(era), {
      transport: new StdioServerTransport(socket, socket),
    });
    const close = (): void => void served.close().finally(() => socket.destroy());
    closers.add(close);
    socket.on('error', close).on('data', () => {
      log.seenAt = performance.now();
      log.transport = 'stdio';
    });
  });
  const path = process.platform === 'win32' ? `\\\\.\\pipe\\${key}` : join(folder, name);
  await once(relays.listen(path), 'listening');

  return {
    name,
    url,
    link,
    command: [process.execPath, RELAY, path],
    async close() {
      relays.close();
      for (const close of closers) close();
      await endpoint.close();
      await listener.close();
    },
  };
}
