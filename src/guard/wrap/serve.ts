import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { LineSplitter, writeLine } from '../../protocol/lines.js';
import { LOCAL_USER } from '../pipeline/caller.js';
import { Conversation } from '../pipeline/conversation.js';
import { parseBody } from '../pipeline/parse.js';
import type { Pipeline } from '../pipeline/pipeline.js';
import { Refusal } from '../pipeline/refusal.js';

export interface Stdio {
  input: Readable;
  output: Writable;
  signal: AbortSignal;
}

/** Why serving ended. */
export type Ending = 'client-left' | 'server-lost' | 'line-too-long';

/** Serves one client over stdio, until it leaves or its session is lost. */
export async function serveStdio(pipeline: Pipeline, { input, output, signal }: Stdio): Promise<Ending> {
  const { limits } = pipeline;
  let end: (ending: Ending) => void;
  const ended = new Promise<Ending>((resolve) => {
    end = resolve;
  });
  const conversation = new Conversation(
    pipeline,
    { principal: LOCAL_USER, headers: {} },
    { write: (message) => writeLine(output, message), lost: () => end('server-lost') },
  );
  const lines = new LineSplitter(limits.requestBytes, (line) => {
    const text = line.toString().trim();
    const body = text === '' ? [] : parseBody(text, limits);
    if (body instanceof Refusal) writeLine(output, body.response());
    else conversation.receive(body);
  });
  input.on('data', (chunk: Buffer) => lines.push(chunk) || end('line-too-long'));
  input.once('end', async () => {
    lines.push(Buffer.from('\n'));
    // A script may close its end at once, and still wait for the answers.
    await pipeline.drain();
    end('client-left');
  });
  output.on('drain', () => conversation.resume());
  for (const stream of [input, output]) stream.once('error', () => end('client-left'));
  void once(signal, 'abort').then(() => end('client-left'));

  const ending = await ended;
  input.destroy();
  await conversation.close();
  await pipeline.close();
  output.uncork();
  return ending;
}
