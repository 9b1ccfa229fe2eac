import { isRequest } from '../../protocol/jsonrpc.js';
import type { Limits } from '../config/limits.js';
import type { Caller } from '../pipeline/caller.js';
import type { Sink, Upstream, UpstreamFlow, UpstreamRequest } from '../pipeline/ports.js';
import { HttpClient, type HttpTarget } from './http-client.js';
import { connectSse, sseUpstream } from './legacy-sse.js';
import { StreamableUpstream } from './streamable.js';

const NO_SUCH_ENDPOINT = new Set([404, 405]);

export interface HttpOptions extends Omit<HttpTarget, 'maxReplyBytes'> {
  name: string;
  transport: 'auto' | 'http' | 'sse';
  limits: Limits;
}

/** Tries Streamable HTTP, and keeps to legacy HTTP+SSE once that has worked (Transports, Backwards Compatibility). */
class DetectingUpstream implements Upstream {
  readonly name: string;
  readonly statePerUser = false;
  readonly #client: HttpClient;
  readonly #limits: Limits;
  #current: Upstream;
  #known = false;

  constructor(name: string, client: HttpClient, limits: Limits) {
    this.name = name;
    this.#client = client;
    this.#limits = limits;
    this.#current = new StreamableUpstream(name, client);
  }

  send(request: UpstreamRequest, sink: Sink): UpstreamFlow {
    const message = request.envelope?.message;
    if (
      this.#known ||
      request.era === 'modern' ||
      !message ||
      !isRequest(message) ||
      message.method !== 'initialize'
    )
      return this.#current.send(request, sink);

    /** What the first attempt said, in case the second has nothing better. */
    const held: (() => void)[] = [];
    let aborted = false;
    const pass = (step: () => void): unknown => (held.length > 0 ? held.push(step) : step());
    let flow = this.#current.send(request, {
      head: (head) => {
        this.#known ||= head.status === 200;
        if (NO_SUCH_ENDPOINT.has(head.status)) held.push(() => sink.head(head));
        else sink.head(head);
      },
      event: (event) => pass(() => sink.event(event)),
      end: async (failure) => {
        if (held.length > 0 && (await this.#speaksSse(request.caller))) {
          if (!aborted) flow = this.#current.send(request, sink);
          return;
        }
        for (const step of held) step();
        sink.end(failure);
      },
    });
    return {
      pause: () => flow.pause(),
      resume: () => flow.resume(),
      release: () => flow.release(),
      abort() {
        aborted = true;
        flow.abort();
      },
    };
  }

  endSession(session: string, caller?: Caller): Promise<void> {
    return this.#current.endSession(session, caller);
  }

  close(): Promise<void> {
    return this.#current.close();
  }

  #speaksSse(caller: Caller): Promise<boolean> {
    return new Promise((resolve) => {
      const line = connectSse(this.#client, caller, { message() {}, closed: () => resolve(false) }, () => {
        if (!this.#known) this.#current = sseUpstream(this.name, this.#client, this.#limits);
        this.#known = true;
        resolve(line.close().then(() => true));
      });
    });
  }
}

/** A server at a URL, over either HTTP transport. */
export function httpUpstream({ name, transport, limits, ...target }: HttpOptions): Upstream {
  const client = new HttpClient({ ...target, maxReplyBytes: limits.replyBytes });
  if (transport === 'http') return new StreamableUpstream(name, client);
  return transport === 'sse'
    ? sseUpstream(name, client, limits)
    : new DetectingUpstream(name, client, limits);
}
