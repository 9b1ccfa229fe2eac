import { pipeline, type Readable } from 'node:stream';
import { createParser } from 'eventsource-parser';
import { decoderFor } from '../protocol/content.js';
import { type Exchange, KEPT_CHARACTERS, MAX_MESSAGE_BYTES, TOO_LARGE } from './exchange.js';
import { failureOf } from './http-failure.js';
import type { Inbox } from './inbox.js';

interface Reading extends Exchange {
  isStream: boolean;
  inbox: Inbox;
  retryMs?: number;
}

/** Reads a reply into its exchange and inbox, to the end or to the size limit. Never rejects. */
export async function readBody(exchange: Reading, raw: Readable, longLived = false): Promise<void> {
  const { inbox, isStream } = exchange;
  const decoder = decoderFor(exchange.headers['content-encoding']);
  const bytes: AsyncIterable<Buffer> = typeof decoder === 'object' ? pipeline(raw, decoder, () => {}) : raw;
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
