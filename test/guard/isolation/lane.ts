import { deepStrictEqual } from 'node:assert';
import { once } from 'node:events';
import { encodeMirrored } from '../../../src/protocol/mirrored-headers.js';
import { send, User } from '../support/user.js';
import { Model } from './model.js';

/** Values that are one to whatever trims, folds, decodes, normalises or joins them. */
const VALUES = [
  'h1',
  'H1',
  'h1 ',
  'svc:h1',
  '%681',
  '\u00e9',
  'e\u0301',
  'h1","',
  '__proto__',
  '7',
  '07',
  'h1\0',
];
/** One value to whatever goes through UTF-8. No header can mirror them, so only handles take them. */
const ILL_FORMED = ['\ud800', '\udc00', '\ufffd'];
const REQUEST_IDS = [0, 1, '1', 'null', 'constructor'];
const HELLO = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'lane', version: '1' } };

/**
 * One sequence of operations, with its own sessions, values and model. Lanes run at the same time and
 * share users and request ids, so their calls cross in the guard while each stays predictable.
 */
export class Lane {
  /** Open and ended, as `{ owner, id, live }`. Those of legacy HTTP+SSE also have a `stream`. */
  sessions = [];
  /** Calls whose stream broke off. */
  broken = [];
  #cues = 0;

  constructor(world, name, random, counts) {
    Object.assign(this, { world, name, random, counts });
  }

  /** Starts on values that nobody has yet. Without a prefix they are at their most awkward. */
  renew(prefix) {
    this.model = new Model(this.world.transport === 'stdio');
    this.values = VALUES.map((value) => prefix + value);
    this.handles = [...this.values, ...ILL_FORMED.map((value) => prefix + value)];
    for (const { cue } of this.broken.splice(0)) this.world.puppet.scripts.delete(cue);
  }

  pick(list) {
    return list[Math.floor(this.random() * list.length)];
  }

  chance(share) {
    return this.random() < share;
  }

  /** Mostly one that fits, since a blind choice is nearly always refused. */
  prefer(list, fits) {
    const fitting = this.chance(0.6) ? list.filter(fits) : [];
    return this.pick(fitting.length > 0 ? fitting : list);
  }

  check(what, actual, expected) {
    deepStrictEqual(
      actual,
      expected,
      `${what}: ${JSON.stringify(actual)}, and the model says ${JSON.stringify(expected)}`,
    );
  }

  count(allowed) {
    this.counts[allowed ? 'allowed' : 'refused']++;
  }

  /** The user with any of their tokens, at any replica. A stream of legacy HTTP+SSE lives on one. */
  client(user, session, url = this.pick(this.world.urls)) {
    const client = new User(session?.endpoint ?? url, this.pick(user.tokens), this.world.agent);
    return Object.assign(client, {
      legacy: Boolean(session),
      session: session?.stream ? undefined : session?.id,
    });
  }

  async open(owner, overSse) {
    const live = this.sessions.filter((session) => session.live);
    if (live.length >= (this.world.transport.includes('stdio') ? 2 : 12)) await this.end(live[0]);
    const session = { owner, live: true };
    const client = this.client(owner);
    if (overSse) {
      const url = new URL('sse', client.url);
      session.stream = await send(url, { method: 'GET', headers: client.headers() });
      while (session.stream.events.length === 0) await once(session.stream.response, 'data');
      session.endpoint = new URL(session.stream.events[0].data, url).href;
      await this.#rpc(this.client(owner, session), session, 'initialize', HELLO);
    } else session.id = (await client.open()).session;
    this.check('a session opens', Boolean(session.id ?? session.endpoint), true);
    this.sessions = [
      ...this.sessions.filter((old, index) => old.live || index > this.sessions.length - 8),
      session,
    ];
    return session;
  }

  async end(session) {
    session.live = false;
    if (!session.stream)
      return this.check('DELETE', (await this.client(session.owner, session).end()).status, 204);
    // The guard hears of it a moment later, so there is no telling when this session starts to be refused.
    this.sessions = this.sessions.filter((other) => other !== session);
    session.stream.abort();
  }

  /** A session of the user's own, or none for the modern era. */
  async sessionOf(user) {
    const own = this.pick(this.sessions.filter(({ owner, live }) => live && owner === user));
    if (this.world.transport === 'sse') return own ?? this.open(user, this.chance(0.3));
    return this.chance(0.7) ? own : undefined;
  }

  /**
   * Sends a request whose answer the script gives. `reached` says whether the upstream got it, and
   * `delivered` whether the user got that answer.
   */
  async ask({ user, session }, method, params, script = {}, url = undefined) {
    const { puppet, lines } = this.world;
    const cue = `cue-${this.name}-${++this.#cues}`;
    script.delivery ??= this.pick(['json', 'stream']);
    script.opening = script.opening?.(cue);
    puppet.scripts.set(cue, script);
    const request = { ...params, _meta: { ...params._meta, cue } };
    const batch = script.delivery !== 'broken' && this.chance(0.1);
    const reply = await this.#rpc(this.client(user, session, url), session, method, request, batch);
    if (script.delivery !== 'broken') puppet.scripts.delete(cue);
    if (script.line) {
      if (!lines.has(script.line)) lines.set(script.line, user.index);
      this.check('the user of an upstream session', user.index, lines.get(script.line));
    }
    return { ...this.outcome(reply, cue), reached: script.reached === true };
  }

  /** No reply may hold anything that was meant for another request. */
  outcome(reply, cue) {
    const cues = JSON.stringify(reply.messages).match(/cue-\d+-\d+/g) ?? [];
    this.check(
      'replies to other requests',
      cues.filter((other) => other !== cue),
      [],
    );
    return { ...reply, cue, delivered: reply.result?._meta?.cue === cue };
  }

  async #rpc(client, session, method, params, batch = false) {
    const id = this.pick(REQUEST_IDS);
    const name = params.name ?? params.uri ?? params.taskId;
    if (!session)
      return client.rpc(method, params, { id, headers: { 'mcp-name': name && encodeMirrored(name) } });
    const message = { jsonrpc: '2.0', id, method, params };
    const reply = await client.post(
      batch ? [message] : message,
      batch ? { 'mcp-protocol-version': '2025-03-26' } : {},
    );
    const { stream } = session;
    if (!stream || reply.status !== 202) return reply;
    while (!stream.messages.some((message) => 'id' in message)) await once(stream.response, 'data');
    const messages = stream.messages.splice(0);
    return { status: 200, messages, ...messages.at(-1) };
  }
}
