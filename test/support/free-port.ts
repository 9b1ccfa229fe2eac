import { once } from 'node:events';
import { createServer } from 'node:net';

/** For a program that must be told its port, and cannot take 0. */
export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}
