import { listen } from '../net/listen.js';
import { ResourceServer } from './http/resource-server.js';
import { createRouter, MCP_PATH, SSE_PATH } from './http/router.js';
import { type Issuer, startIssuer, type Tokens } from './issuer.js';
import { Servers } from './servers.js';
import { type LabOptions, resolveSettings } from './settings.js';

export interface Lab {
  /** Streamable HTTP: with sessions, and stateless in revision 2026-07-28. */
  url: string;
  /** The legacy HTTP+SSE transport. */
  sseUrl: string;
  /** Issued for `url`, and good for `sseUrl` too. */
  tokens: Tokens;
  issuer: Issuer;
  /** The tools that an audit must be allowed to call, to reach every flaw. */
  calls: string[];
  /** The folder that `read_document` should stay in, if that tool is served. */
  root: string | undefined;
  close(): Promise<void>;
}

/**
 * Starts a practice server on loopback. It is a correct one, apart from the flaws named.
 *
 * @example const lab = await startLab({ flaws: ['session-owner-post'] });
 */
export async function startLab(options: LabOptions = {}): Promise<Lab> {
  const settings = resolveSettings(options);
  const listener = await listen({
    port: settings.port,
    tls: settings.tls,
    allInterfaces: settings.has('http-bind'),
    insecureParser: settings.has('http-framing'),
    oldTls: settings.has('http-tls'),
  });
  const url = listener.origin + MCP_PATH;
  const sseUrl = listener.origin + SSE_PATH;
  const issuer = await startIssuer(settings);
  const servers = await Servers.start(settings);
  // A client takes only the metadata that names the URL which it asked for (RFC 9728, section 3.3).
  const protect = (resource: string): ResourceServer =>
    new ResourceServer(settings, issuer, resource, [url, sseUrl]);
  const router = createRouter(settings, { mcp: protect(url), sse: protect(sseUrl) }, servers);
  listener.serve(router.handle);
  return {
    url,
    sseUrl,
    tokens: await issuer.tokensFor(url),
    issuer,
    calls: ['create_note', 'read_note', 'prepare_report', 'place_order', 'announce', ...servers.calls],
    root: servers.root,
    async close() {
      await router.close();
      await Promise.all([listener.close(), issuer.close(), servers.close()]);
    },
  };
}
