import { once } from 'node:events';
import { createServer, type Server, type ServerOptions } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { BulwarkError, codeOf, messageOf } from '../../base/errors.js';
import { readTextFile } from '../../base/files.js';
import { bareHost } from '../../net/address.js';
import { type Config, splitAddress } from '../config/schema.js';

/** Longer than the idle time of common load balancers, so that the guard is not the one to close first. */
const KEEP_ALIVE_MS = 65_000;

/** A server that cuts off slow senders. Throws if the certificate and key are no pair. */
export async function createListener({ tls, limits }: Config, folder: string): Promise<Server> {
  const slowMs = Math.ceil(limits.slowSeconds * 1000);
  const options: ServerOptions = {
    requestTimeout: slowMs,
    headersTimeout: slowMs,
    connectionsCheckingInterval: Math.ceil(Math.min(slowMs / 4, 2000)),
    keepAliveTimeout: KEEP_ALIVE_MS,
  };
  if (!tls) return createServer(options);
  const [cert, key] = await Promise.all(
    [tls.cert, tls.key].map((file) => readTextFile(resolve(folder, file))),
  );
  try {
    return createTlsServer({ ...options, cert, key, minVersion: 'TLSv1.2', handshakeTimeout: slowMs });
  } catch (cause) {
    throw new BulwarkError('tls-invalid', `Cannot use ${tls.cert} and ${tls.key}: ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** Gives `HOST:PORT`, with the port that was bound. */
export async function listen(server: Server, address: string | number): Promise<string> {
  const { host, port } = splitAddress(address);
  try {
    await once(server.listen({ host: bareHost(host), port, backlog: 4096 }), 'listening');
  } catch (cause) {
    const reason = codeOf(cause) === 'EADDRINUSE' ? 'the port is in use' : messageOf(cause);
    throw new BulwarkError('listen-failed', `Cannot listen on ${host}:${port}: ${reason}.`, {
      nextStep: 'Name another address.',
      cause,
    });
  }
  return `${host}:${(server.address() as AddressInfo).port}`;
}
