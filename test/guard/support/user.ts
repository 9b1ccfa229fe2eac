import { request } from 'node:http';
import { createParser } from 'eventsource-parser';
import { onTestFinished, vi } from 'vitest';

const MODERN = '2026-07-28';

export const eventually = (condition) => vi.waitFor(condition, { timeout: 30_000, interval: 10 });

/** Sends exactly this, and resolves at the head. `messages` and `events` grow until `done`. */
export function send(url, { method = 'POST', headers = {}, body = undefined, agent = false } = {}) {
  return new Promise((resolve, reject) => {
    const given = Object.fromEntries(Object.entries(headers).filter(([, value]) => value !== undefined));
    const outgoing = request(url, { method, headers: given, agent }, (response) => {
      const reply = {
        status: response.statusCode,
        headers: response.headers,
        text: '',
        events: [],
        messages: [],
        response,
      };
      const isStream = response.headers['content-type'] === 'text/event-stream';
      const parser = createParser({
        onEvent(event) {
          reply.events.push(event);
          if (event.data && event.event !== 'endpoint') reply.messages.push(JSON.parse(event.data));
        },
      });
      response.setEncoding('utf8').on('data', (text) => {
        reply.text += text;
        if (isStream) parser.feed(text);
      });
      reply.abort = () => outgoing.destroy();
      reply.done = new Promise((done) => {
        response.on('close', () => {
          if (!isStream && /^[[{]/.test(reply.text)) reply.messages = [JSON.parse(reply.text)].flat();
          const { result, error } = reply.messages.at(-1) ?? {};
          done(Object.assign(reply, { result, error }));
        });
      });
      resolve(reply);
    });
    // Whoever brings an agent destroys it.
    if (!agent) onTestFinished(() => void outgoing.destroy());
    outgoing.on('error', reject).end(body);
  });
}

/** A client that hides nothing. It speaks the legacy era once `open` is called, and until then the modern. */
export class User {
  id = 0;
  capabilities = {};

  constructor(url, token, agent = false) {
    this.agent = agent;
    this.url = url;
    this.token = token;
  }

  headers(extra = {}) {
    return {
      authorization: this.token && `Bearer ${this.token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      'mcp-session-id': this.session,
      'mcp-protocol-version': this.legacy ? '2025-11-25' : undefined,
      ...extra,
    };
  }

  /** Resolves at the head. */
  begin(body, headers) {
    const text = typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
    return send(this.url, { headers: this.headers(headers), body: text, agent: this.agent });
  }

  async post(body, headers) {
    return (await this.begin(body, headers)).done;
  }

  start(method, params = {}, { id = ++this.id, headers = {} } = {}) {
    if (this.legacy) return this.begin({ jsonrpc: '2.0', id, method, params }, headers);
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': MODERN,
      'io.modelcontextprotocol/clientCapabilities': this.capabilities,
      ...params._meta,
    };
    const mirrored = {
      'mcp-protocol-version': MODERN,
      'mcp-method': method,
      'mcp-name': params.name ?? params.uri ?? params.taskId,
    };
    return this.begin(
      { jsonrpc: '2.0', id, method, params: { ...params, _meta } },
      { ...mirrored, ...headers },
    );
  }

  async rpc(method, params, options) {
    return (await this.start(method, params, options)).done;
  }

  call(name, args = {}, params = {}, options = {}) {
    return this.rpc('tools/call', { name, arguments: args, ...params }, options);
  }

  async open(capabilities = {}) {
    Object.assign(this, { legacy: true, session: undefined });
    const clientInfo = { name: 'test', version: '1' };
    this.opening = await this.rpc('initialize', { protocolVersion: '2025-11-25', capabilities, clientInfo });
    this.session = this.opening.headers['mcp-session-id'];
    if (this.opening.result) await this.post({ jsonrpc: '2.0', method: 'notifications/initialized' });
    return this;
  }

  /** The same user, naming another session. */
  in(session) {
    return Object.assign(new User(this.url, this.token), { legacy: true, session });
  }

  listen(lastEventId) {
    return send(this.url, {
      method: 'GET',
      headers: this.headers({ 'last-event-id': lastEventId }),
      agent: this.agent,
    });
  }

  async end() {
    return (await send(this.url, { method: 'DELETE', headers: this.headers(), agent: this.agent })).done;
  }
}

export const textOf = (reply) => (reply.result ?? reply).content[0].text;
