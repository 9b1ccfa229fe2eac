import { isObject } from '../../base/json.js';
import type { MaybePromise } from '../../base/maybe-promise.js';
import type { Envelope } from '../../protocol/envelope.js';
import { HEADER } from '../../protocol/revisions.js';
import { bindingOf } from './binding.js';
import { resultIn } from './control.js';
import type { ReplyHead } from './ports.js';
import { Refusal } from './refusal.js';
import { Relay } from './relay.js';

/** An empty `elicitation` capability means forms (Elicitation, Capabilities). */
export function showsForms(capabilities: unknown): boolean {
  const elicitation = isObject(capabilities) ? capabilities.elicitation : undefined;
  return isObject(elicitation) && ('form' in elicitation || !('url' in elicitation));
}

/** The exchange for `initialize`: it gives the client the guard's own session id in place of the upstream's. */
export class Handshake extends Relay {
  #headed = false;
  #left = false;
  #ticksSinceLeft = 0;

  /** Until the upstream has named its session, nobody could end it. So the exchange outlives its client. */
  override abort(): void {
    if (this.#headed || !this.flow) super.abort();
    else this.#left = true;
  }

  /** The reply cannot start before there is a session id to put in it. */
  override keepAlive(): void {
    if (this.session) super.keepAlive();
    else if (this.#left && ++this.#ticksSinceLeft > 2) super.abort();
  }

  protected override onHead(head: ReplyHead): MaybePromise<void> {
    this.#headed = true;
    // The guard needs a session of its own to remember whether the client can ask for approval.
    const needed = Object.values(this.hub.policy.tools.rules).some((rule) => rule.approval);
    if (head.status === 200 && (head.session !== undefined || needed)) return this.#open(head);
    return this.#left ? this.abort() : super.onHead(head);
  }

  protected override finish(status: number, refusal?: Refusal, response?: Envelope): void {
    super.finish(status, refusal, response);
    if (!this.session || (response && resultIn(response))) return;
    if (!this.reply.streaming) delete this.reply.headers?.[HEADER.session];
    // If the store is down, the session expires instead.
    this.hub.endSession(this.session, this.caller).catch(() => {});
  }

  async #open(head: ReplyHead): Promise<void> {
    const { hub, caller } = this;
    const elicits = showsForms(this.call?.params.capabilities);
    const opened = await hub.openSession(caller, {
      upstream: head.session,
      elicits,
      binding: bindingOf(hub.policy.sessions, caller.principal),
    });
    if (opened instanceof Refusal) return this.refuse(opened);
    if (this.done) return hub.endSession(opened.session, caller);
    hub.leave(this);
    this.enter(opened.session);
    if (this.#left) return this.abort();
    return super.onHead({ ...head, headers: { ...head.headers, [HEADER.session]: opened.id } });
  }
}
