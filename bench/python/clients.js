import {
  Client as ClientV2,
  StreamableHTTPClientTransport as TransportV2,
} from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import * as types from '@modelcontextprotocol/sdk/types.js';

const INFO = { name: 'bench', version: '1' };
const capabilities = { sampling: {}, elicitation: { form: {} }, roots: {} };
const ANSWERS = [
  [
    'sampling/createMessage',
    types.CreateMessageRequestSchema,
    { model: 'm', role: 'assistant', content: { type: 'text', text: 'Hello' } },
  ],
  ['elicitation/create', types.ElicitRequestSchema, { action: 'accept', content: { name: 'Ada' } }],
  ['roots/list', types.ListRootsRequestSchema, { roots: [{ uri: 'file:///project' }] }],
];

export const CLIENTS = {
  v1: [Client, StreamableHTTPClientTransport],
  'v1 over HTTP+SSE': [Client, SSEClientTransport],
  v2: [ClientV2, TransportV2],
  'v2 negotiating': [ClientV2, TransportV2, { versionNegotiation: { mode: 'auto' } }],
};

/** Gives both SDKs one shape. `heard` gathers the methods of the notifications that arrive. */
export async function connect(name, url, token) {
  const [AnyClient, Transport, options] = CLIENTS[name];
  const client = new AnyClient(INFO, { capabilities, ...options });
  const isV1 = AnyClient === Client;
  const heard = new Set();
  for (const [method, schema, answer] of ANSWERS)
    client.setRequestHandler(isV1 ? schema : method, () => answer);
  client.fallbackNotificationHandler = async ({ method }) => heard.add(method);
  await client.connect(
    new Transport(new URL(url), { requestInit: { headers: { authorization: `Bearer ${token}` } } }),
  );
  const call = (name, args = {}, options = {}) =>
    client.callTool({ name, arguments: args }, ...(isV1 ? [undefined] : []), { timeout: 20_000, ...options });
  return { client, call, heard };
}
