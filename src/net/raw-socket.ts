import { isIP, connect as netConnect, type Socket } from 'node:net';
import { type ConnectionOptions, connect as tlsConnect } from 'node:tls';
import { bareHost } from './address.js';

/** A bare connection to a URL's host, for what no HTTP client would send. It is destroyed after `timeoutMs`. */
export function connectRaw(url: URL, tls: ConnectionOptions, timeoutMs: number): Promise<Socket> {
  const host = bareHost(url.hostname);
  const secure = url.protocol === 'https:';
  const place = { host, port: Number(url.port || (secure ? 443 : 80)) };
  const socket = secure
    ? tlsConnect({ ...place, servername: isIP(host) ? undefined : host, ...tls })
    : netConnect(place);
  const timer = setTimeout(
    () => socket.destroy(Object.assign(new Error('The connection timed out.'), { code: 'ETIMEDOUT' })),
    timeoutMs,
  );
  socket.once('close', () => clearTimeout(timer));
  return new Promise((resolve, reject) => {
    socket.on('error', reject).once(secure ? 'secureConnect' : 'connect', () => resolve(socket));
  });
}
