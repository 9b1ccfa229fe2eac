import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import type { Pool } from 'undici';

/** One end of a connection that exists in memory only. */
class Pipe extends Duplex {
  peer: Pipe | undefined;
  readonly remoteAddress = '127.0.0.1';
  #written: (() => void) | undefined;

  override _read(): void {
    const written = this.#written;
    this.#written = undefined;
    written?.();
  }

  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    const { peer } = this;
    // Like a socket, it never runs the reader inside the writer's call.
    process.nextTick(() => {
      let room = true;
      for (const { chunk } of chunks) if (chunk.length > 0) room = peer?.push(chunk) ?? true;
      if (room || !peer) done();
      else peer.#written = done;
    });
  }

  override _final(done: () => void): void {
    this.peer?.push(null);
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    if (!this.writableFinished) this.peer?.destroy();
    done(error);
  }

  // What HTTP code expects of a socket.
  setTimeout(): this {
    return this;
  }
  setNoDelay(): this {
    return this;
  }
  ref(): this {
    return this;
  }
  unref(): this {
    return this;
  }
}

/**
 * Serves the application's own handler on connections in memory. The handler gets a real request and
 * response, as any SDK expects, and no port is opened by which the guard could be passed.
 */
export class InnerServer {
  handler: RequestListener | undefined;
  readonly #server = createServer((request, response) => this.handler?.(request, response));

  readonly connect: Pool.Options['connect'] = (_, connected) => {
    const [near, far] = [new Pipe({ allowHalfOpen: false }), new Pipe({ allowHalfOpen: false })];
    near.peer = far;
    far.peer = near;
    this.#server.emit('connection', far);
    process.nextTick(() => connected(null, near as Duplex as Socket));
  };
}

/** Whether a request comes from the guard, and so has passed it. */
export function isInner(request: IncomingMessage): boolean {
  return (request.socket as Duplex) instanceof Pipe;
}
