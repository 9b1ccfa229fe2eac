import { createRequire } from 'node:module';
import {
  Client as ClientV2,
  StreamableHTTPClientTransport as TransportV2,
} from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import * as types from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startLab } from '../../src/lab/lab.js';
import { guarded, keyOf } from './support/guard.js';
import { eventually, textOf } from './support/user.js';

const EVERYTHING = {
  command: [
    process.execPath,
    createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js'),
  ],
};
const INFO = { name: 'test', version: '1' };
const OPTIONS = { requestInit: { headers: { authorization: `Bearer ${keyOf('alice')}` } } };
const capabilities = { sampling: {}, elicitation: { form: {} }, roots: {} };
const ANSWERS = {
  'sampling/createMessage': [
    types.CreateMessageRequestSchema,
    { model: 'm', role: 'assistant', content: { type: 'text', text: 'sampled text' } },
  ],
  'elicitation/create': [types.ElicitRequestSchema, { action: 'accept', content: { name: 'Ada' } }],
  'roots/list': [types.ListRootsRequestSchema, { roots: [{ uri: 'file:///project' }] }],
};

const CLIENTS = {
  'v1 over Streamable HTTP': (url) => [
    new Client(INFO, { capabilities }),
    new StreamableHTTPClientTransport(new URL(url), OPTIONS),
  ],
  'v1 over HTTP+SSE': (url) => [
    new Client(INFO, { capabilities }),
    new SSEClientTransport(new URL(url), OPTIONS),
  ],
  v2: (url) => [new ClientV2(INFO, { capabilities }), new TransportV2(new URL(url), OPTIONS)],
  'v2 negotiating': (url) => [
    new ClientV2(INFO, { capabilities, versionNegotiation: { mode: 'auto' } }),
    new TransportV2(new URL(url), OPTIONS),
  ],
};

async function connect(name, url) {
  const [client, transport] = CLIENTS[name](url);
  for (const [method, [schema, answer]] of Object.entries(ANSWERS))
    client.setRequestHandler(client instanceof Client ? schema : method, () => answer);
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = (name, args = {}, options = undefined) =>
    client instanceof Client
      ? client.callTool({ name, arguments: args }, undefined, options)
      : client.callTool({ name, arguments: args }, options);
  return { client, call };
}

describe.each(Object.keys(CLIENTS))('the official client %s', (name) => {
  it('uses everything that server-everything offers', async () => {
    const guard = await guarded(EVERYTHING);
    const { client, call } = await connect(name, guard.url);
    expect(client.getInstructions()).toMatch(/Everything/);
    await eventually(async () =>
      expect((await client.listTools()).tools.map((tool) => tool.name)).toContain('trigger-sampling-request'),
    );
    expect(textOf(await call('echo', { message: 'héllo' }))).toBe('Echo: héllo');
    expect((await call('get-structured-content', { location: 'Chicago' })).structuredContent).toHaveProperty(
      'temperature',
    );
    expect((await client.getPrompt({ name: 'simple-prompt' })).messages).toHaveLength(1);
    const [{ uri }] = (await client.listResources()).resources;
    expect((await client.readResource({ uri })).contents[0].uri).toBe(uri);

    const progress = [];
    await call(
      'trigger-long-running-operation',
      { duration: 0.3, steps: 3 },
      { onprogress: (step) => progress.push(step.progress) },
    );
    expect(progress.slice(0, 2)).toEqual([1, 2]);
    expect(textOf(await call('trigger-sampling-request', { prompt: 'hi' }))).toContain('sampled text');
    expect(JSON.stringify(await call('trigger-elicitation-request'))).toContain('Ada');
    expect(textOf(await call('get-roots-list'))).toContain('file:///project');

    const cancel = new AbortController();
    const options = { signal: cancel.signal, onprogress: () => cancel.abort() };
    await expect(
      call('trigger-long-running-operation', { duration: 100, steps: 1000 }, options),
    ).rejects.toThrow();
    await eventually(() => expect(guard.service.pipeline.usage.calls.total).toBe(0));
    expect(await guard.log()).not.toMatch(/"decision":"error"|poisoned/);
  });

  it.each(['url', 'sseUrl'])("reaches the lab's %s", async (endpoint) => {
    const lab = await startLab({ auth: false });
    onTestFinished(() => lab.close());
    const { client, call } = await connect(name, (await guarded(lab[endpoint])).url);
    expect((await client.listTools()).tools.length).toBeGreaterThan(1);
    expect(textOf(await call('echo', { text: 'through' }))).toContain('through');
    if (name === 'v2 negotiating')
      expect(client.getNegotiatedProtocolVersion()).toBe(endpoint === 'url' ? '2026-07-28' : '2025-11-25');
  });
});

it("runs one of server-everything's tasks", async () => {
  const { client } = await connect('v1 over Streamable HTTP', (await guarded(EVERYTHING)).url);
  await client.listTools();
  const seen = [];
  const request = { name: 'simulate-research-query', arguments: { topic: 'otters' } };
  for await (const message of client.experimental.tasks.callToolStream(request, undefined, {
    task: { ttl: 60_000 },
  }))
    seen.push(message);
  expect(seen[0].type).toBe('taskCreated');
  expect(textOf(seen.at(-1))).toContain('otters');
});
