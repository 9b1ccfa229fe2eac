import { request as plainRequest } from 'node:http';
import { text } from 'node:stream/consumers';
import {
  Client as ModernClient,
  StreamableHTTPClientTransport as ModernTransport,
} from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, it, onTestFinished } from 'vitest';
import { startLab } from '../../src/lab/lab.js';

const CLIENT_INFO = { name: 'test', version: '1' };
export const PING = rpc('ping');
export const INITIALIZE = rpc('initialize', {
  protocolVersion: '2025-11-25',
  capabilities: {},
  clientInfo: CLIENT_INFO,
});

export function rpc(method, params = {}) {
  return { jsonrpc: '2.0', id: 1, method, params };
}

export function modernRpc(method, params = {}, capabilities = {}) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': capabilities,
  };
  const name = params.name ?? params.uri ?? params.taskId;
  return {
    body: rpc(method, { ...params, _meta }),
    headers: {
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': method,
      ...(name && { 'mcp-name': name }),
    },
  };
}

/** A lab that is closed when the test ends. */
export async function testLab(options = {}) {
  const lab = await startLab(options);
  onTestFinished(() => lab.close());
  return lab;
}

/** An official client: v1 for `streamable` and `sse`, v2 for `modern`. */
export async function connect(lab, kind, token, capabilities = {}) {
  const options = { requestInit: { headers: token ? { authorization: `Bearer ${token}` } : {} } };
  const client =
    kind === 'modern'
      ? new ModernClient(CLIENT_INFO, { capabilities, versionNegotiation: { mode: 'auto' } })
      : new Client(CLIENT_INFO, { capabilities });
  const Transport = {
    modern: ModernTransport,
    streamable: StreamableHTTPClientTransport,
    sse: SSEClientTransport,
  }[kind];
  await client.connect(new Transport(new URL(kind === 'sse' ? lab.sseUrl : lab.url), options));
  onTestFinished(() => client.close());
  return client;
}

/** Sends what an official client will not. Resolves with the response once its headers are in. */
function send(url, { token, session, body, method = body ? 'POST' : 'GET', headers } = {}) {
  return new Promise((resolve, reject) => {
    const outgoing = plainRequest(url, {
      method,
      agent: false,
      headers: {
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        ...(token && { authorization: `Bearer ${token}` }),
        ...(session && { 'mcp-session-id': session, 'mcp-protocol-version': '2025-11-25' }),
        ...headers,
      },
    });
    outgoing.on('response', resolve).on('error', reject);
    outgoing.end(typeof body === 'object' ? JSON.stringify(body) : body);
  });
}

/** Like `send`, with the whole body read. */
export async function ask(url, options = {}) {
  const response = await send(url, options);
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

export async function openSession(lab, token = lab.tokens.owner) {
  return (await ask(lab.url, { token, body: INITIALIZE })).headers['mcp-session-id'];
}

/** A GET stream whose `text` grows as events come. */
export async function openStream(url, options) {
  const response = await send(url, options);
  const stream = { status: response.statusCode, text: '' };
  response.setEncoding('utf8').on('data', (chunk) => {
    stream.text += chunk;
  });
  response.on('error', () => {});
  return stream;
}

export const served = async (url, options) => (await ask(url, options)).status < 300;
export const initialize = (lab, options) =>
  ask(lab.url, { token: lab.tokens.owner, body: INITIALIZE, ...options });
export const initializes = async (lab, options) => (await initialize(lab, options)).status === 200;
export const alive = (lab, session) => served(lab.url, { token: lab.tokens.owner, session, body: PING });

/** A test for each row of [flaw, a probe that tells whether it shows, options of both labs]. */
export function showsOnlyWhenOn(rows) {
  it.for(rows)('%s shows only when it is on', async ([flaw, shows, options]) => {
    expect(await shows(await testLab({ ...options, flaws: [flaw] }))).toBe(true);
    expect(await shows(await testLab(options))).toBe(false);
  });
}
