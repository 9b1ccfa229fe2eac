import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { createParser } from 'eventsource-parser';
import { type Exchange, KEPT_CHARACTERS, MAX_MESSAGE_BYTES, TOO_LARGE } from './exchange.js';
import { failureOf } from './http-failure.js';
import type { Inbox } from './inbox.js';

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

interface Reading extends Exchange {
  isStream: boolean;
  inbox: Inbox;
  retryMs?: number;
}

/** Reads a reply into its exchange and inbox, to the end or to the size limit. Never rejects. */
export async function readBody(exchange: Reading, raw: Readable, longLived = false): Promise<void> {
  const { inbox, isStream } = exchange;
  const decoder = DECODERS.get(exchange.headers['content-encoding']?.trim().toLowerCase() ?? '');
  const bytes: AsyncIterable<Buffer> = decoder ? pipeline(raw, decoder(), () => {}) : raw;
  let tooLarge = false;
  const events = createParser({
    maxBufferSize: MAX_MESSAGE_BYTES,
    onEvent: ({ data, event, id }) => inbox.add(data, event, id),
    onRetry: (ms) => {
      exchange.retryMs = ms;
    },
    onError: ({ type }) => {
      tooLarge ||= type === 'max-buffer-size-exceeded';
    },
  });
  const utf8 = new TextDecoder();
  let whole = '';
  let size = 0;
  try {
    for await (const chunk of bytes) {
      const text = utf8.decode(chunk, { stream: true });
      if (exchange.body.length < KEPT_CHARACTERS) exchange.body += text.slice(0, KEPT_CHARACTERS);
      if (isStream) events.feed(text);
      else whole += text;
      size += chunk.length;
      if (tooLarge || (size > MAX_MESSAGE_BYTES && !(isStream && longLived))) return inbox.end(TOO_LARGE);
    }
    if (whole) inbox.add(whole);
    inbox.end();
  } catch (error) {
    inbox.end(failureOf(error));
  }
}
