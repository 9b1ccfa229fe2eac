import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const said = (text) => ({ content: [{ type: 'text', text }] });
export const structured = (value) => ({ ...said(JSON.stringify(value)), structuredContent: value });
export const tool = (name, properties = {}, rest = {}) => ({
  name,
  inputSchema: { type: 'object', properties },
  ...rest,
});
export const event = (message, id) =>
  `${id ? `id: ${id}\n` : ''}data: ${message ? JSON.stringify({ jsonrpc: '2.0', ...message }) : ''}\n\n`;
export const openStream = (response) =>
  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();

/**
 * A server that checks nothing, and records what reaches it. `on` maps a tool, a method or an HTTP verb
 * to a function that returns the result, or nothing if it writes the response itself.
 */
export async function careless(on = {}, { tools = [], sessions = true } = {}) {
  const upstream = { seen: [], sessions: new Set(), counter: 0, baskets: 0, tools, on };
  const defaults = {
    initialize({ response }) {
      if (sessions) {
        const id = `session-${++upstream.counter}`;
        upstream.sessions.add(id);
        response.setHeader('mcp-session-id', id);
      }
      return {
        protocolVersion: '2025-11-25',
        capabilities: { tools: {} },
        serverInfo: { name: 'careless', version: '1' },
      };
    },
    'tools/list': () => {
      const names = Object.keys({ ...defaults, ...on }).filter((name) =>
        /^(?!initialize|ping)[a-z_]+$/.test(name),
      );
      return {
        tools: [
          ...upstream.tools,
          ...names.filter((name) => !upstream.tools.some((t) => t.name === name)).map((name) => tool(name)),
        ],
      };
    },
    ping: () => ({}),
    echo: ({ args }) => structured(args),
    create_basket: () => structured({ basket_id: `b${++upstream.baskets}` }),
    add_item: () => said('added'),
    delete_basket: () => said('deleted'),
    GET: ({ response }) => void openStream(response),
    DELETE({ session, response }) {
      upstream.sessions.delete(session);
      response.end();
    },
  };
  const server = createServer(async (request, response) => {
    const text = await readText(request);
    const message = text ? JSON.parse(text) : {};
    const { headers, url } = request;
    const session = headers['mcp-session-id'];
    const name = message.method === 'tools/call' ? message.params.name : (message.method ?? request.method);
    const seen = {
      name,
      text,
      message,
      headers,
      url,
      session,
      response,
      params: message.params,
      args: message.params?.arguments,
    };
    upstream.seen.push(seen);
    if (on['*']?.(seen)) return;
    if (session && !upstream.sessions.has(session)) return void response.writeHead(404).end();
    if (text && !('id' in message && 'method' in message)) return void response.writeHead(202).end();
    const result = await (on[name] ?? defaults[name] ?? (() => said(`ran ${name}`)))(seen);
    if (result)
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ jsonrpc: '2.0', id: message.id, result }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(upstream, {
    server,
    url: `http://127.0.0.1:${server.address().port}/mcp`,
    got: (name) => upstream.seen.filter((seen) => seen.name === name),
  });
}
