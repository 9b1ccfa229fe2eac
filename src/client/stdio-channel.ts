import { codeOf } from '../base/errors.js';
import { Child, type Exit, type Launch } from '../net/child.js';
import { isRequest, type RpcMessage } from '../protocol/jsonrpc.js';
import { LineSplitter } from '../protocol/lines.js';
import { awaitReply, type Channel, type ChannelSettings, type SendOptions } from './channel.js';
import { type Exchange, type Failure, KEPT_CHARACTERS, MAX_MESSAGE_BYTES, TOO_LARGE } from './exchange.js';
import { Inbox } from './inbox.js';

/** A server that we start, with one message on each line. */
export class StdioChannel implements Channel {
  readonly inbox: Inbox;
  /** The first line on stdout that was not JSON-RPC, such as a banner. */
  strayLine: string | undefined;
  /** The end of what the server wrote to stderr. */
  stderr = '';
  readonly #child: Child;
  readonly #settings: ChannelSettings;

  constructor(launch: Launch, settings: ChannelSettings) {
    this.#settings = settings;
    this.inbox = new Inbox(settings.onMessage);
    this.#child = new Child(launch);
    const { stdout, stderr } = this.#child.process;
    const utf8 = new TextDecoder();
    const lines = new LineSplitter(MAX_MESSAGE_BYTES, (line) => {
      const { data, messages } = this.inbox.add(utf8.decode(line));
      if (messages.length === 0 && data.trim()) this.strayLine ??= data.slice(0, KEPT_CHARACTERS);
    });
    stdout.on('data', (chunk: Buffer) => {
      if (lines.push(chunk)) {
        // Node reads a ready pipe many times in a row, so a flood would keep every timer waiting.
        stdout.pause();
        setImmediate(() => stdout.resume());
      } else {
        this.inbox.end(TOO_LARGE);
        stdout.destroy();
      }
    });
    stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-KEPT_CHARACTERS);
    });
    // `close` comes after the last output, where `exit` may come before it.
    this.#child.process.once('close', async () => this.inbox.end(exitFailure(await this.#child.exited)));
  }

  async send(message: RpcMessage, options: SendOptions = {}): Promise<Exchange> {
    const body = JSON.stringify(message);
    const exchange: Exchange = { request: { method: 'stdio', body }, headers: {}, body: '' };
    this.#child.process.stdin.write(`${body}\n`);
    if (isRequest(message)) await awaitReply(exchange, this.inbox, message.id, this.#settings, options);
    return exchange;
  }

  async close(): Promise<boolean> {
    await this.#child.stop();
    this.#child.process.stdout.destroy();
    this.#child.process.stderr.destroy();
    return true;
  }
}

function exitFailure({ code, signal, error }: Exit): Failure {
  if (!error) return { kind: 'exited', message: `the server exited with ${signal ?? `code ${code}`}` };
  const reason = codeOf(error) === 'ENOENT' ? 'there is no such program' : error.message;
  return { kind: 'unreachable', message: `the server could not be started: ${reason}` };
}
