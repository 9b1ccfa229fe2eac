import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { audit } from '../../src/audit/index.js';
import { tryParseJson } from '../../src/base/json.js';
import { startLab } from '../../src/lab/lab.js';

export const TOKENS = { owner: 'owner-3f9a1c7e5b2d', other: 'other-8c4e6a2f0d1b' };
export const STDIO_SERVER = fileURLToPath(new URL('../fixtures/servers/odd-stdio.js', import.meta.url));

export const resultsOf = (report, check) => report.results.filter((result) => result.check === check);

/** Results are sorted worst first, so this is the check's worst. */
export const resultOf = (report, check) => resultsOf(report, check)[0];

export const checksWith = (report, outcome) =>
  [
    ...new Set(report.results.filter((result) => result.outcome === outcome).map(({ check }) => check)),
  ].sort();

export async function openLab(options) {
  const lab = await startLab(options);
  onTestFinished(() => lab.close());
  return lab;
}

export async function auditLab(labOptions, { endpoint = 'url', ...options } = {}) {
  const lab = await openLab(labOptions);
  return audit({ target: lab[endpoint], tokens: lab.tokens, ...options });
}

export async function listen(server, scheme = 'http') {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(stop);
  return { url: `${scheme}://127.0.0.1:${server.address().port}/mcp`, stop };
}

export function json(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/**
 * A small Streamable HTTP server with sessions, written without any SDK. It checks tokens and owners, and
 * nothing else. `intercept` sees each request first, and takes it over by returning true.
 */
export async function startMock({
  auth = true,
  intercept = () => false,
  refuse = ({ response }, status) => json(response, status, { error: 'no' }),
  reply = ({ response }, message, headers) => json(response, 200, message, headers),
  newId = randomUUID,
  capabilities = { tools: {} },
  methods = {},
} = {}) {
  const mock = { sessions: new Map(), requests: [], issued: [] };
  const handlers = {
    'tools/list': () => ({ tools: [{ name: 'echo', inputSchema: { type: 'object' } }] }),
    ...methods,
  };
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    const message = tryParseJson(body);
    const id = request.headers['mcp-session-id'];
    const user = auth
      ? Object.keys(TOKENS).find((name) => request.headers.authorization === `Bearer ${TOKENS[name]}`)
      : 'anyone';
    const call = { request, response, message, id, user, mock, method: request.method };
    mock.requests.push(call);
    if (await intercept(call)) return;
    if (!call.user) return refuse(call, 401);
    if (message?.method === 'initialize') {
      const issued = newId();
      mock.sessions.set(issued, call.user);
      mock.issued.push(issued);
      const result = {
        protocolVersion: '2025-06-18',
        capabilities,
        serverInfo: { name: 'mock', version: '1' },
      };
      return reply(call, { jsonrpc: '2.0', id: message.id, result }, { 'mcp-session-id': issued });
    }
    if (id === undefined) return json(response, 400, { error: 'no session' });
    if (mock.sessions.get(id) !== call.user) return refuse(call, 404);
    if (request.method === 'DELETE') return mock.sessions.delete(id) && response.end();
    if (request.method !== 'POST') return response.writeHead(405).end();
    if (message?.id === undefined) return response.writeHead(message ? 202 : 400).end();
    const result = await handlers[message.method]?.(message.params ?? {}, call);
    const error = { code: -32601, message: 'Method not found' };
    reply(call, { jsonrpc: '2.0', id: message.id, ...(result ? { result } : { error }) });
  });
  return Object.assign(mock, await listen(server));
}
