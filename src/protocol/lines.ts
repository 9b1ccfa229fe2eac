import type { Writable } from 'node:stream';
import { lineBytes, type Written } from './envelope.js';

const LINE_FEED = 0x0a;
export const END_OF_LINE = Buffer.of(LINE_FEED);

/**
 * Writes a message as a line of the stdio transport. All that is written in one turn of the event loop goes
 * out in one system call, or sooner on `stream.uncork()`. False if the reader is behind.
 */
export function writeLine(stream: Writable, message: Written): boolean {
  if (stream.writableCorked === 0) {
    stream.cork();
    setImmediate(() => stream.uncork());
  }
  stream.write(lineBytes(message));
  return stream.write(END_OF_LINE);
}

/**
 * Cuts a byte stream into the lines of the stdio transport. Each byte is copied at most once, however
 * small the chunks are. A carriage return stays on its line: JSON reads it as white space.
 */
export class LineSplitter {
  #parts: Buffer[] = [];
  #size = 0;
  readonly #maxBytes: number;
  readonly #onLine: (line: Buffer) => void;

  constructor(maxBytes: number, onLine: (line: Buffer) => void) {
    this.#maxBytes = maxBytes;
    this.#onLine = onLine;
  }

  /** Returns false when a line passes the limit. The stream has then lost its framing, and must end. */
  push(chunk: Buffer): boolean {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(LINE_FEED, start);
      const part = chunk.subarray(start, end < 0 ? chunk.length : end);
      this.#size += part.length;
      if (this.#size > this.#maxBytes) {
        this.#parts = [];
        return false;
      }
      if (end < 0) {
        this.#parts.push(part);
        break;
      }
      const line = this.#parts.length === 0 ? part : Buffer.concat([...this.#parts.splice(0), part]);
      this.#size = 0;
      start = end + 1;
      if (line.length > 0) this.#onLine(line);
    }
    return true;
  }
}
