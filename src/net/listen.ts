import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer, type Server, type ServerOptions } from 'node:https';
import type { AddressInfo, Socket } from 'node:net';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { BulwarkError, codeOf, messageOf } from '../base/errors.js';
import { classifyHost } from './address.js';

/** PEM text. */
export interface TlsIdentity {
  key: string;
  cert: string;
}

/** Returns the response, or nothing if it wrote to `outgoing` itself. */
export type Handler = (request: Request, outgoing: ServerResponse) => Promise<Response | undefined>;

export interface ListenOptions {
  port?: number;
  tls?: TlsIdentity | undefined;
  allInterfaces?: boolean;
  insecureParser?: boolean;
  oldTls?: boolean;
}

export interface Listener {
  origin: string;
  /** Starts answering. It is a second step because handlers need to know `origin`. */
  serve(handler: Handler): void;
  close(): Promise<void>;
}

// OpenSSL 3 signs TLS 1.0 and 1.1 handshakes only at security level 0.
const OLD_TLS = { minVersion: 'TLSv1', ciphers: 'DEFAULT@SECLEVEL=0' } as const;

function createHttps(options: ServerOptions): Server {
  try {
    return createTlsServer(options);
  } catch (cause) {
    throw new BulwarkError('bad-certificate', `Cannot use the key and certificate: ${messageOf(cause)}`, {
      nextStep: 'Give a PEM key with no passphrase, and the PEM certificate that belongs to it.',
      cause,
    });
  }
}

export async function listen(options: ListenOptions): Promise<Listener> {
  const { port = 0, tls } = options;
  const parser = { insecureHTTPParser: options.insecureParser ?? false };
  const server = tls
    ? createHttps({ ...parser, ...tls, ...(options.oldTls && OLD_TLS) })
    : createServer(parser);
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => {
    // A server that is flawed on purpose must never serve another machine.
    if (classifyHost(socket.remoteAddress ?? '') !== 'loopback') socket.destroy();
    sockets.add(socket.once('close', () => sockets.delete(socket)));
  });
  try {
    await once(server.listen(port, options.allInterfaces ? '0.0.0.0' : '127.0.0.1'), 'listening');
  } catch (cause) {
    const reason = codeOf(cause) === 'EADDRINUSE' ? 'it is in use' : messageOf(cause);
    throw new BulwarkError('cannot-listen', `Cannot listen on port ${port}: ${reason}.`, {
      nextStep: 'Choose another --port, or leave it out to get a free one.',
      cause,
    });
  }
  const origin = `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    origin,
    serve(handler) {
      server.on('request', (incoming: IncomingMessage, outgoing: ServerResponse) => {
        answer(handler, origin, incoming, outgoing).catch(() => {
          if (outgoing.headersSent) outgoing.destroy();
          else outgoing.writeHead(500).end();
        });
      });
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}

/** The SDK's `toNodeHandler` holds a stream's headers back until its first event, so it is not used. */
async function answer(
  handler: Handler,
  origin: string,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
): Promise<void> {
  const gone = new AbortController();
  outgoing.once('close', () => outgoing.writableFinished || gone.abort());
  const request = new Request(new URL(incoming.url ?? '/', origin), {
    method: incoming.method ?? 'GET',
    headers: Object.entries(incoming.headers).map(([name, value]) => [name, String(value)]),
    signal: gone.signal,
    ...(incoming.method === 'POST' && { body: incoming, duplex: 'half' }),
  });
  const response = await handler(request, outgoing);
  if (!response) return;
  outgoing.writeHead(response.status, Object.fromEntries(response.headers));
  if (response.body && response.headers.get('content-type') === 'text/event-stream') {
    outgoing.flushHeaders();
    await pipeline(Readable.fromWeb(response.body), outgoing);
  } else {
    outgoing.end(await response.text());
  }
}
