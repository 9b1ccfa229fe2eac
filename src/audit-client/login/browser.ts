import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { codeOf } from '../../base/errors.js';
import { classifyHost } from '../../net/address.js';
import type { LoginLog } from '../facts.js';

const RETRY_MS = 100;
const CLOSING_MS = 2000;
/** A client that refuses a response may exit without answering the request that brought it. */
const HUNG_UP = ['ECONNRESET', 'UND_ERR_SOCKET'];
/** Many clients both print a URL and open it. Waiting lets the opener be seen. */
const READING_MS = 1000;

/**
 * Does what a browser and a willing user would do with an authorization URL. It requests only the scene's
 * own endpoint, and then a redirect URI on loopback.
 */
export class Browser {
  readonly #log: LoginLog;
  readonly #endpoint: string;
  readonly #abort = new AbortController();
  #closed = false;
  #printed: { url: string; at: number } | undefined;
  #visit: Promise<void> | undefined;

  constructor(log: LoginLog) {
    this.#log = log;
    this.#endpoint = `${new URL(log.resource).origin}/authorize`;
  }

  /** Follows the first URL that was opened or, failing that, printed. */
  notice(output: string): void {
    const printed = stripVTControlCharacters(output)
      .match(/http:[^\s"<>]+(?=[\s"<>])/g)
      ?.find((url) => url.startsWith(this.#endpoint) && url.includes('client_id='));
    if (printed) this.#printed ??= { url: printed, at: performance.now() };
    const hasRead = this.#printed && performance.now() - this.#printed.at > READING_MS && !this.#log.visited;
    const url =
      this.#log.opened.find((one) => one.startsWith(this.#endpoint)) ?? (hasRead && this.#printed?.url);
    if (url) this.#visit ??= this.#follow(url);
  }

  /** Lets a request that is under way settle, since its outcome is evidence. */
  async close(): Promise<void> {
    this.#closed = true;
    const timer = setTimeout(() => this.#abort.abort(), CLOSING_MS);
    await this.#visit;
    clearTimeout(timer);
  }

  async #follow(url: string): Promise<void> {
    const options = { redirect: 'manual', signal: this.#abort.signal } as const;
    this.#log.undelivered = true;
    const response = await fetch(url, options).catch(() => undefined);
    const target = URL.parse(response?.headers.get('location') ?? '');
    if (target?.protocol !== 'http:' || classifyHost(target.hostname) !== 'loopback') return;
    // A client may open the URL first, and start to listen for the response after that.
    while (this.#log.undelivered && !this.#closed) {
      this.#log.undelivered = await fetch(target, options).then(
        () => false,
        (error: Error) => !HUNG_UP.includes(codeOf(error.cause) ?? ''),
      );
      if (this.#log.undelivered) await sleep(RETRY_MS);
    }
  }
}
