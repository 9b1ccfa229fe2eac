import { isUtf8 } from 'node:buffer';
import { decoderFor, mediaType } from '../../protocol/content.js';
import type { Envelope } from '../../protocol/envelope.js';
import { ERROR_CODE } from '../../protocol/jsonrpc.js';
import type { Limits } from '../config/limits.js';
import { parseBody } from '../pipeline/parse.js';
import { invalid, Refusal, tryLater } from '../pipeline/refusal.js';
import type { Holdings } from '../pipeline/usage.js';
import type { HttpRequest } from './messages.js';

const NOT_JSON = new Refusal('content-type', 'Content-Type has to be application/json', { status: 415 });
const UNKNOWN_CODING = new Refusal('content-encoding', 'Content-Encoding has to be gzip, deflate or br', {
  status: 415,
});
const NOT_UTF8 = invalid('json-syntax', 'The body is not UTF-8', ERROR_CODE.parse);
const DAMAGED = invalid('content-damaged', 'The body cannot be decompressed', ERROR_CODE.parse);
const CROWDED = tryLater('buffers-full', 'Too many of your uploads are unfinished, or replies unread', 429);

function tooLarge({ requestBytes }: Limits): Refusal {
  return new Refusal('body-too-large', `The body is larger than ${requestBytes} bytes`, { status: 413 });
}

/** Reads and parses a POST's body. `done` is not called if the client leaves first. */
export function readBody(
  request: HttpRequest,
  owner: string,
  { limits, buffered }: { limits: Limits; buffered: Holdings },
  done: (body: Envelope | Envelope[] | Refusal) => void,
): void {
  const { headers } = request;
  const declared = Number(headers['content-length']);
  // A browser sends other types across origins without asking first.
  if (mediaType(headers['content-type']) !== 'application/json') return void done(NOT_JSON);
  if (declared > limits.requestBytes) return void done(tooLarge(limits));
  const inflate = decoderFor(headers['content-encoding']);
  if (inflate === 'unsupported') return void done(UNKNOWN_CODING);

  let chunks: Buffer[] | undefined = [];
  let size = 0;
  const stop = (): Buffer[] | undefined => {
    const read = chunks;
    if (read) buffered.add(owner, -size);
    chunks = undefined;
    if (inflate) request.unpipe(inflate.destroy()).resume();
    return read;
  };
  const fail = (refusal: Refusal): unknown => stop() && done(refusal);
  const source = inflate ? request.pipe(inflate.on('error', () => fail(DAMAGED))) : request;
  source.on('data', (chunk: Buffer) => {
    if (!chunks) return;
    if (size + chunk.length > limits.requestBytes) return void fail(tooLarge(limits));
    if (buffered.of(owner) - size > limits.bufferedBytesPerUser) return void fail(CROWDED);
    size += chunk.length;
    buffered.add(owner, chunk.length);
    chunks.push(chunk);
  });
  source.on('end', () => {
    const read = stop();
    if (!read) return;
    const bytes = read.length === 1 && read[0] ? read[0] : Buffer.concat(read);
    done(isUtf8(bytes) ? parseBody(bytes.toString(), limits, bytes) : NOT_UTF8);
  });
  request.on('error', stop);
}
