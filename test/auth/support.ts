import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { audit } from '../../src/audit/index.js';
import { authSchema } from '../../src/auth/options.js';
import { isRefusal, ResourceServer } from '../../src/auth/resource-server.js';

/** A loopback server. `answer` gives `{ status, headers, body }`, and an object as `body` is sent as JSON. */
export async function serve(answer) {
  const log = [];
  const server = createServer(async (request, response) => {
    const { method, headers } = request;
    const seen = { method, headers, url: new URL(request.url, origin), body: await text(request) };
    const { status = 200, headers: sent, body = '' } = (await answer(seen)) ?? { status: 404 };
    log.push({ ...seen, status });
    const isJson = typeof body === 'object';
    response.writeHead(status, { 'content-type': isJson ? 'application/json' : 'text/html', ...sent });
    response.end(isJson ? JSON.stringify(body) : body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => server.close().closeAllConnections());
  return { origin, url: `${origin}/mcp`, log };
}

/** A stateless MCP server with one tool, in one legacy revision. */
export function answerMcp({ method, url, body }, protocolVersion = '2025-11-25') {
  if (url.pathname !== '/mcp') return undefined;
  if (method !== 'POST') return { status: 405 };
  const results = {
    initialize: { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'tiny', version: '1' } },
    ping: {},
    'tools/list': { tools: [{ name: 'hello', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [] },
  };
  const reply = ({ id, method }) =>
    results[method]
      ? { jsonrpc: '2.0', id, result: results[method] }
      : { jsonrpc: '2.0', id, error: { code: -32601, message: 'Unknown' } };
  const message = JSON.parse(body);
  if (Array.isArray(message)) return { body: message.map(reply) };
  return message.id === undefined ? { status: 202 } : { body: reply(message) };
}

/** That server behind our resource server, for a real issuer. `subjects` gathers whom it served. */
export async function serveFor(issuer, options = {}) {
  const subjects = new Set();
  const server = await serve(async (request) => {
    if (resource.metadataPaths.includes(request.url.pathname)) return { body: resource.metadata };
    const caller = await resource.authenticate(request.headers.authorization);
    if (isRefusal(caller)) return caller;
    subjects.add(caller.subject);
    return answerMcp(request);
  });
  const auth = authSchema.parse({ issuer: issuer.url, scopes: ['read'], ...options });
  const resource = await ResourceServer.create(auth, { resource: server.url });
  return { ...server, subjects };
}

/** For each check that ran, its worst result as `outcome` or `fail severity`. */
export function verdictsOf({ results }) {
  const ran = results.filter(({ message }) => !message.startsWith('The check was left out'));
  const rank = ({ outcome }) => ['pass', 'not-applicable', 'skipped', 'error', 'fail'].indexOf(outcome);
  return Object.fromEntries(
    ran
      .sort((a, b) => rank(a) - rank(b))
      .map(({ check, outcome, severity }) => [check, outcome === 'fail' ? `fail ${severity}` : outcome]),
  );
}

export async function auditAuth(target, options = {}) {
  const report = await audit({ target, only: ['auth-*'], ...options });
  const said = (id) =>
    report.results.flatMap(({ check, message }) => (check === id ? message : [])).join(' ');
  return { report, verdicts: verdictsOf(report), said };
}
