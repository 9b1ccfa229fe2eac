import { envelopesIn } from '../../protocol/envelope.js';
import { ERROR_CODE, isResponse } from '../../protocol/jsonrpc.js';
import { HEADER } from '../../protocol/revisions.js';
import type { Caller } from '../pipeline/caller.js';
import { DISCARD } from '../pipeline/own-request.js';
import type { Sink, Upstream, UpstreamFlow, UpstreamRequest } from '../pipeline/ports.js';
import { NO_STREAM, NO_SUCH_SESSION, type Refusal } from '../pipeline/refusal.js';
import { callerHeaders, requestHeaders } from './headers.js';
import type { HttpClient } from './http-client.js';

const DELETE_TIMEOUT_MS = 5000;

/** Many servers answer 400, not 404, to a session that they have forgotten. */
const FORGOTTEN = /\bsession(?:[ _-]?id)?\b|not initiali[sz]ed/i;
/** These speak of the request, whatever status they come with. -32002 is a resource that was not found. */
const OF_THE_REQUEST = new Set([ERROR_CODE.methodNotFound, ERROR_CODE.invalidParams, -32002]);

function afterPost(status: number, body: string): Refusal | undefined {
  if (status !== 404 && !(status === 400 && body.length < 1000 && FORGOTTEN.test(body))) return undefined;
  const answered = envelopesIn(body).some(
    ({ message }) => isResponse(message) && OF_THE_REQUEST.has(message.error?.code ?? 0),
  );
  return answered ? undefined : NO_SUCH_SESSION;
}

/** A server with no route for the optional GET answers 404 too, and its session lives on. */
function afterGet(status: number, body: string): Refusal | undefined {
  return status === 404 && !FORGOTTEN.test(body) ? NO_STREAM : afterPost(status, body);
}

/** A server that speaks Streamable HTTP, in either era. */
export class StreamableUpstream implements Upstream {
  readonly name: string;
  readonly statePerUser = false;
  readonly #client: HttpClient;
  readonly #ending = new Set<Promise<void>>();

  constructor(name: string, client: HttpClient) {
    this.name = name;
    this.#client = client;
  }

  send(request: UpstreamRequest, sink: Sink): UpstreamFlow {
    const { envelope, session } = request;
    return this.#client.send(
      {
        method: envelope ? 'POST' : 'GET',
        headers: requestHeaders(this.#client.target.headers, request),
        body: envelope?.bytes ?? envelope?.text,
        lasting:
          !envelope || ('method' in envelope.message && envelope.message.method === 'subscriptions/listen'),
        interpret: session === undefined ? undefined : envelope ? afterPost : afterGet,
      },
      sink,
    );
  }

  endSession(session: string, caller?: Caller): Promise<void> {
    const ending = new Promise<void>((resolve) => {
      const headers = [...callerHeaders(this.#client.target.headers, caller), HEADER.session, session];
      const end = (): void => {
        clearTimeout(timer);
        flow.abort();
        this.#ending.delete(ending);
        resolve();
      };
      const timer = setTimeout(end, DELETE_TIMEOUT_MS);
      const flow = this.#client.send(
        { method: 'DELETE', headers },
        { ...DISCARD, end: () => queueMicrotask(end) },
      );
    });
    this.#ending.add(ending);
    return ending;
  }

  async close(): Promise<void> {
    await Promise.all(this.#ending);
    await this.#client.close();
  }
}
