import { type Envelope, onOneLine } from '../../protocol/envelope.js';
import type { Downstream, Flow, StreamEvent } from '../pipeline/ports.js';
import type { HeaderMap } from '../pipeline/refusal.js';
import type { Holdings } from '../pipeline/usage.js';
import type { HttpResponse } from './messages.js';

const COMMON = ['cache-control', 'no-store', 'x-content-type-options', 'nosniff'];
/** The last keeps nginx from buffering (Streamable HTTP, Receiving Messages). */
const STREAM = [
  'content-type',
  'text/event-stream',
  'cache-control',
  'no-store, no-transform',
  'x-accel-buffering',
  'no',
];
/** Less than this goes into the kernel's buffer at once. */
const LARGE = 64 * 1024;

export interface ResponderOptions {
  /** How long a client may leave a reply unread. */
  slowMs: number;
  /** Bytes that wait for each user. */
  buffered: Holdings;
  /** Rewrites a `WWW-Authenticate` header. */
  ownChallenge(challenge: string): string;
}

function formatEvent({ envelope, id, retry, comment }: StreamEvent): string {
  if (comment !== undefined) return `: ${comment}\n\n`;
  if (retry !== undefined) return `retry: ${retry}\n\n`;
  const idLine = id === undefined ? '' : `id: ${id}\n`;
  return envelope ? `event: message\n${idLine}data: ${onOneLine(envelope.text)}\n\n` : `${idLine}data: \n\n`;
}

/** Writes one HTTP response. Events of one turn go out together, and a stream that ends in it as one write. */
export class Responder implements Downstream {
  streams = true;
  flow: Flow | undefined;
  /** Whose unread bytes these are. */
  owner = '';
  /** Go on every answer: CORS. */
  extra: string[] | undefined;
  readonly #response: HttpResponse;
  readonly #options: ResponderOptions;
  /** The head of a stream, until it is written. */
  #head: string[] | undefined;
  #unsent = '';
  #scheduled = false;
  #unread = 0;
  #over = false;

  constructor(response: HttpResponse, options: ResponderOptions) {
    this.#response = response;
    this.#options = options;
    response.on('close', () => {
      const left = !this.#over;
      this.#over = true;
      this.#forgetUnread();
      if (left) this.flow?.abort();
    });
  }

  /** The response has ended, or the client has left. */
  get over(): boolean {
    return this.#over;
  }

  answer(status: number, body?: Pick<Envelope, 'text' | 'bytes'>, headers?: HeaderMap): void {
    if (this.#over) return;
    const head = this.#headWith(COMMON, headers);
    if (body) head.push('content-type', 'application/json');
    // Node sends a short string in one piece with the head.
    this.#end(
      status,
      head,
      body && body.text.length > 4096 ? (body.bytes ?? Buffer.from(body.text)) : (body?.text ?? ''),
    );
  }

  open(headers?: HeaderMap): void {
    this.#head = this.#headWith(STREAM, headers);
    this.write('');
  }

  event(event: StreamEvent): boolean {
    return this.write(formatEvent(event));
  }

  /** Adds text to the stream. False if the client is behind. */
  write(text: string): boolean {
    if (this.#over) return true;
    this.#unsent += text;
    if (this.#unsent.length > LARGE) this.#flush();
    else if (!this.#scheduled) {
      this.#scheduled = true;
      setImmediate(() => this.#flush());
    }
    return this.#unread === 0;
  }

  close(): void {
    if (!this.#over) this.#end(200, this.#head, this.#unsent);
  }

  #headWith(fixed: string[], headers: HeaderMap | undefined): string[] {
    const head = this.extra ? fixed.concat(this.extra) : fixed.slice();
    for (const [name, value] of headers ? Object.entries(headers) : [])
      head.push(name, name === 'www-authenticate' ? this.#options.ownChallenge(value) : value);
    return head;
  }

  #end(status: number, head: string[] | undefined, body: string | Buffer): void {
    this.#over = true;
    if (head && status !== 204) head.push('content-length', String(Buffer.byteLength(body)));
    if (head) this.#response.writeHead(status, head);
    if (body.length > LARGE) this.#noteUnread(body.length);
    this.#response.end(body);
  }

  #flush(): void {
    this.#scheduled = false;
    if (this.#over || (this.#unsent === '' && !this.#head)) return;
    const response = this.#response;
    // A head alone would wait in Node, and in some proxies, for the first bytes.
    const text = this.#unsent || ':\n\n';
    if (this.#head) response.writeHead(200, this.#head);
    this.#head = undefined;
    this.#unsent = '';
    if (response.write(text)) return;
    if (this.#unread === 0) {
      response.once('drain', () => {
        if (this.#over) return;
        this.#forgetUnread();
        response.setTimeout(0);
        this.flow?.resume();
      });
    }
    this.#noteUnread(text.length);
  }

  /** A client that reads nothing for too long is cut off. */
  #noteUnread(bytes: number): void {
    const response = this.#response;
    if (response.listenerCount('timeout') === 0) response.on('timeout', () => response.destroy());
    if (this.#unread === 0) response.setTimeout(this.#options.slowMs);
    this.#unread += bytes;
    this.#options.buffered.add(this.owner, bytes);
  }

  #forgetUnread(): void {
    if (this.#unread > 0) this.#options.buffered.add(this.owner, -this.#unread);
    this.#unread = 0;
  }
}
