import type { IncomingHttpHeaders, IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { unescape as percentDecode } from 'node:querystring';
import { toNodeHandler } from '@modelcontextprotocol/node';
import type { z } from 'zod';
import { BulwarkError } from '../base/errors.js';
import { parseServiceConfig } from './config/load.js';
import type { serviceSchema } from './config/schema.js';
import { serveFetch } from './middleware/fetch.js';
import { InnerServer, isInner } from './middleware/inner.js';
import { createService } from './service.js';
import { IDENTITY_HEADER } from './upstreams/headers.js';
import { httpUpstream } from './upstreams/http.js';

export { BulwarkError } from '../base/errors.js';

/** The keys of the configuration file, without `listen`, `upstream`, `tls` and `admin`. */
export type GuardOptions = z.input<typeof serviceSchema> & {
  /** Grants are kept under this name. Give each server its own if they share a store. */
  name?: string;
};

export type FetchHandler = (request: Request) => Response | Promise<Response>;

type ExpressRequest = IncomingMessage & { app?: unknown; originalUrl?: string };

/** One guard stands in front of one server: call one of `node`, `express` and `fetch`, once. */
export interface Guard {
  /** For `node:http`. The handler gets only what the guard lets through, and other paths get 404. */
  node(handler: RequestListener): RequestListener;
  /** For `app.use`, before any other middleware. Paths that are not the guard's go on untouched. */
  express(): (request: ExpressRequest, response: ServerResponse, next: (error?: unknown) => void) => void;
  /** For fetch-style servers. Pass the client's address where the runtime tells it. */
  fetch(handler: FetchHandler): (request: Request, info?: { address?: string }) => Promise<Response>;
  /** Lets calls in flight finish, then closes the store and the log. */
  close(): Promise<void>;
}

export interface Identity {
  issuer: string;
  subject: string;
  scopes: string[];
  /** One opaque key for the issuer and subject together: key your own state by it. */
  owner: string;
}

/** Who is calling, in a handler or server behind the guard. Without `auth` there is nobody. */
export function identityOf(headers: Headers | IncomingHttpHeaders): Identity | undefined {
  const read = (name: string): string =>
    String((headers instanceof Headers ? headers.get(name) : headers[name]) ?? '');
  const owner = read(IDENTITY_HEADER.owner);
  if (owner === '') return undefined;
  return {
    issuer: decodeURIComponent(read(IDENTITY_HEADER.issuer)),
    subject: decodeURIComponent(read(IDENTITY_HEADER.subject)),
    scopes: read(IDENTITY_HEADER.scopes).split(' ').filter(Boolean).map(decodeURIComponent),
    owner,
  };
}

/** Express routes `/MCP`, `/mcp/` and an absolute URL to `/mcp`, and `app.use` whatever lies below it. */
function couldReach(endpoint: string, target = ''): boolean {
  const path = percentDecode(target.replace(/^[a-z]+:\/\/[^/]*/i, ''))
    .replace(/[/\\]+/g, '/')
    .toLowerCase();
  const base = endpoint.replace(/\/$/, '').toLowerCase();
  return (
    path.startsWith(base) &&
    (base === '' ? /^\/?(?:[?#]|$)/.test(path) : !/^[\w-]/.test(path.slice(base.length)))
  );
}

/**
 * The guard as middleware, in the server's own process.
 *
 * @example
 * const guard = await createGuard({ publicUrl, auth: { issuer }, handles });
 * createServer(guard.node(handler)).listen(8080);
 */
export async function createGuard({ name = 'middleware', ...options }: GuardOptions = {}): Promise<Guard> {
  const config = parseServiceConfig(options);
  if (config.auth?.issuer && !config.publicUrl)
    throw new BulwarkError(
      'config-invalid',
      'publicUrl: This is required with auth.issuer, as the audience of tokens.',
    );
  const publicUrl = new URL(config.publicUrl ?? 'http://localhost/mcp');
  const inner = new InnerServer();
  const { front, close } = await createService({
    config,
    folder: process.cwd(),
    publicUrl,
    logTo: 2,
    pinned: { clues: { name } },
    upstream: () =>
      httpUpstream({
        name,
        url: `http://localhost${publicUrl.pathname}`,
        transport: 'http',
        headers: {},
        limits: config.limits,
        connect: inner.connect,
      }),
  });
  const protect = (handler: RequestListener): void => {
    if (inner.handler && inner.handler !== handler)
      throw new BulwarkError(
        'guard-in-use',
        'This guard already stands in front of a server. Create another.',
      );
    inner.handler = handler;
  };
  return {
    node(handler) {
      protect(handler);
      return (request, response) => front.handle(request, response);
    },
    express: () => (request, response, next) => {
      const url = request.originalUrl ?? request.url;
      if (isInner(request)) return next();
      for (const header of Object.values(IDENTITY_HEADER)) delete request.headers[header];
      if (!front.routeOf(url) && !couldReach(publicUrl.pathname, url)) return next();
      if (request.readableEnded)
        return next(
          new BulwarkError(
            'guard-after-parser',
            'The body has been read already. Put the guard before any body parser.',
          ),
        );
      // What the guard lets through enters the application again, and this time passes.
      let root = request.app as RequestListener & { parent?: RequestListener };
      while (root.parent) root = root.parent;
      protect(root);
      front.handle(Object.assign(request, { url }), response);
    },
    fetch(handler) {
      protect(toNodeHandler({ fetch: async (request) => handler(request) }));
      return (request, info) => serveFetch(front, request, info?.address);
    },
    close,
  };
}
