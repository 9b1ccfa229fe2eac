import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { newMarker } from '../../markers.js';

const MAX_BYTES = 64 * 1024;
const TLS_HANDSHAKE = '\x16\x03';
/** Enough of RFC 959 for a client to get as far as naming its file. */
const FTP_REPLIES: Record<string, string> = {
  USER: '230 In',
  PASS: '230 In',
  PWD: '257 "/"',
  TYPE: '200 OK',
};

export interface ListenerOptions {
  protocol?: 'http' | 'ftp';
  host?: '127.0.0.1' | '::1';
  port?: number;
  /** Where to redirect a request. */
  location?(): string;
}

/** A port of loopback that notes whether its own marker arrives there. A stranger's connection does not count. */
export class Listener {
  readonly marker: string = newMarker();
  reached = false;
  readonly #options: ListenerOptions;
  readonly #server: Server;
  readonly #sockets = new Set<Socket>();

  static async open(options: ListenerOptions = {}): Promise<Listener> {
    const listener = new Listener(options);
    await once(listener.#server.listen(options.port ?? 0, options.host ?? '127.0.0.1'), 'listening');
    return listener;
  }

  private constructor(options: ListenerOptions) {
    this.#options = options;
    this.#server = createServer((socket) => this.#serve(socket));
    this.#server.maxConnections = 64;
  }

  /** @param origin All that comes before the port. */
  url(origin = `${this.#options.protocol ?? 'http'}://127.0.0.1`): string {
    return `${origin}:${(this.#server.address() as AddressInfo).port}/${this.marker}/`;
  }

  async close(): Promise<void> {
    for (const socket of this.#sockets) socket.destroy();
    await once(this.#server.close(), 'close');
  }

  #serve(socket: Socket): void {
    const isFtp = this.#options.protocol === 'ftp';
    let received = '';
    this.#sockets.add(socket);
    socket.on('error', () => {}).once('close', () => this.#sockets.delete(socket));
    if (isFtp) socket.write('220 Ready\r\n');
    socket.setEncoding('latin1').on('data', (text: string) => {
      received += text;
      // A handshake shows no path, so there the port, which nobody else was told, is the marker.
      const isTls = received.startsWith(TLS_HANDSHAKE);
      if (isTls || received.includes(this.marker)) this.reached = true;
      if (isTls || received.length > MAX_BYTES) socket.destroy();
      else if (socket.writableEnded) return;
      else if (isFtp) socket.write(`${FTP_REPLIES[text.slice(0, 4).trim()] ?? '550 No'}\r\n`);
      else if (received.includes('\r\n\r\n')) socket.end(this.#reply());
    });
  }

  #reply(): string {
    const location = this.#options.location?.();
    const head = location ? `302 Found\r\nlocation: ${location}` : '200 OK';
    return `HTTP/1.1 ${head}\r\ncontent-type: application/json\r\ncontent-length: 2\r\nconnection: close\r\n\r\n{}`;
  }
}
