import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { Caller } from '../caller.js';
import { counter } from '../counter.js';
import type { Flaw } from '../flaws.js';
import type { Settings } from '../settings.js';

export interface Session<T = Closable> {
  readonly id: string;
  readonly opener: Caller;
  transport: T;
  /** Requests and streams that are open. A session with none is idle. */
  open: number;
  expiry?: NodeJS.Timeout;
}

interface Closable {
  close(): Promise<void>;
}

/** The flaw that lets a stranger use a session, by HTTP method. */
const OWNER_FLAWS: Record<string, Flaw> = {
  POST: 'session-owner-post',
  GET: 'session-owner-stream',
  DELETE: 'session-owner-delete',
};

/** The sessions of both HTTP transports: their ids, owners, caps and expiry. */
export class Sessions {
  readonly #settings: Settings;
  readonly #nextId: () => string;
  readonly #byId = new Map<string, Session>();
  /** The sessions that count toward the caps, least recently used first. */
  readonly #byUser = new Map<string, Set<Session>>();
  #counted = 0;

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#nextId = settings.has('session-id-predictable') ? counter('session') : randomUUID;
  }

  /** The session with this id, if it runs on this kind of transport. */
  find<T>(id: string | null, kind: new (...args: never[]) => T): Session<T> | undefined {
    const session = id === null ? undefined : this.#byId.get(id);
    return session?.transport instanceof kind ? (session as Session<T>) : undefined;
  }

  /** Starts a session, unless a cap forbids it. `proposed` is an id that the client sent. */
  start<T extends Closable>(
    opener: Caller,
    proposed: string | null,
    createTransport: (id: string) => T,
  ): Session<T> | undefined {
    const { has, idleMs } = this.#settings;
    const own = this.#byUser.get(opener.user) ?? new Set();
    if (!has('session-unbounded') && !this.#makeRoom(own)) return undefined;
    const id = has('session-fixation') && proposed && !this.#byId.has(proposed) ? proposed : this.#nextId();
    const session: Session<T> = { id, opener, transport: createTransport(id), open: 0 };
    if (!has('session-no-expiry'))
      session.expiry = setTimeout(() => session.open === 0 && this.end(session), idleMs).unref();
    this.#byId.set(id, session);
    this.#byUser.set(opener.user, own.add(session));
    this.#counted++;
    return session;
  }

  /** Whom the request acts as in this session, or `undefined` if it may not use it. */
  admit({ opener }: Session<unknown>, caller: Caller, method: string): Caller | undefined {
    const { has } = this.#settings;
    if (caller.user === opener.user) return has('session-privilege-change') ? opener : caller;
    const flaw = OWNER_FLAWS[method];
    return flaw && has(flaw) ? caller : undefined;
  }

  /** Keeps the session from going idle until this response ends. */
  hold(session: Session, outgoing: ServerResponse): void {
    const own = this.#byUser.get(session.opener.user);
    if (own?.delete(session)) own.add(session);
    if (outgoing.closed) return;
    session.open++;
    outgoing.once('close', () => {
      session.open--;
      session.expiry?.refresh();
    });
  }

  /** Stops counting the session toward the caps, and leaves it running. */
  release(session: Session): void {
    if (this.#byUser.get(session.opener.user)?.delete(session)) this.#counted--;
  }

  end(session: Session): void {
    if (this.#byId.get(session.id) !== session) return;
    this.#byId.delete(session.id);
    this.release(session);
    clearTimeout(session.expiry);
    void session.transport.close();
  }

  close(): void {
    for (const session of this.#byId.values()) this.end(session);
  }

  /** A user at their quota gives up their own oldest idle session, so nobody is locked out by leaks. */
  #makeRoom(own: Set<Session>): boolean {
    const { has, maxSessions, maxSessionsPerUser } = this.#settings;
    if (!has('session-starvation') && own.size >= maxSessionsPerUser) {
      const idle = [...own].find((session) => session.open === 0);
      if (!idle) return false;
      this.end(idle);
    }
    return this.#counted < maxSessions;
  }
}
