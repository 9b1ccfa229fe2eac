import {
  clientIn,
  type RegisteredClient,
  registrationRequest,
  unregister,
} from '../../../auth/login/registration.js';
import { Reach } from '../../../auth/reach.js';
import type { OAuthReply, OAuthRequest } from '../../../auth/send.js';
import { skipped } from '../../../findings/check.js';
import type { ExchangeEvidence } from '../../../findings/evidence.js';
import { ANONYMOUS, type Identity } from '../../identities.js';
import { evidenceOf } from '../../observation.js';
import { Inconclusive } from '../../probe.js';
import type { AuditRun } from '../../run.js';

export interface Answer {
  reply: OAuthReply;
  evidence: ExchangeEvidence;
}

/** Whatever in a reply of an authorization server could be used again. */
const CREDENTIAL = /"(?:\w*_token|client_secret)"\s*:\s*"([^"]+)"|[?&#]code=([^&"'\s]+)/g;

/** Speaks to the URLs that the target names, under the audit's rules, and keeps evidence. */
export class Peer {
  readonly #run: AuditRun;
  readonly #target: URL;
  readonly #reach: Reach;
  readonly #registered: RegisteredClient[] = [];

  /** Clients that `work` registers are deleted when it ends. */
  static async use<T>(run: AuditRun, target: URL, work: (peer: Peer) => Promise<T>): Promise<T> {
    const peer = new Peer(run, target);
    try {
      return await work(peer);
    } finally {
      for (const client of peer.#registered) {
        const message = await unregister(peer.#reach.send, client);
        if (message) run.notes.push({ message });
      }
      await peer.#reach.close();
    }
  }

  private constructor(run: AuditRun, target: URL) {
    const { timeoutMs, headers, signal } = run.dialer;
    this.#run = run;
    this.#target = target;
    this.#reach = new Reach(target, { ...run.options, timeoutMs, headers, signal });
  }

  async ask(label: string, plain: OAuthRequest, as: Identity = ANONYMOUS): Promise<Answer> {
    const run = this.#run;
    const request = { ...plain, headers: { ...plain.headers, ...as.credentials } };
    const isTarget = URL.parse(request.url)?.origin === this.#target.origin;
    run.assertRunning();
    const reply = await this.#reach.send(request);
    const headers = Object.fromEntries(
      Object.entries(reply.headers).map(([name, value]) => [name, String(value)]),
    );
    for (const [, inBody, inUrl] of `${reply.text} ${headers.location}`.matchAll(CREDENTIAL))
      run.redactor.add(inBody ?? inUrl ?? '');
    const exchange = {
      request: { method: 'GET', ...request },
      status: reply.status,
      headers,
      body: reply.text,
    };
    const observation = run.record(label, as, exchange);
    if (isTarget && (reply.status === 401 || reply.status === 403)) run.authFailuresLeft--;
    if (reply.status !== 429) return { reply, evidence: observation.evidence };
    if (isTarget) throw run.throttle(observation);
    throw new Inconclusive(
      skipped('The authorization server answered HTTP 429.', 'Try again later.', evidenceOf(observation)),
    );
  }

  async register(
    endpoint: string,
    name: string,
    redirectUri: string,
    type: 'native' | 'web',
  ): Promise<Answer & { client?: RegisteredClient }> {
    const label = `A client registers with the redirect URI ${redirectUri}`;
    const answer = await this.ask(label, registrationRequest(endpoint, name, redirectUri, type));
    const client = clientIn(answer.reply, endpoint, redirectUri);
    if (client) this.#registered.push(client);
    return { ...answer, client };
  }
}
