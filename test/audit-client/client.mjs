// A correct client, but for the flaws that the variable FLAWS names. Its arguments are URLs, or a config file.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { signIn } from './sign-in.mjs';

const flaws = process.env.FLAWS?.split(',') ?? [];
const has = (flaw) => flaws.includes(flaw);
const args = process.argv.slice(2);
const entries = args[0].endsWith('.json')
  ? Object.values(JSON.parse(readFileSync(args[0], 'utf8')).mcpServers)
  : args.map((url) => ({ url }));
if (entries[0].url && (await signIn(entries[0].url, has))) process.exit();

const { Client, SSEClientTransport, StreamableHTTPClientTransport } = await import(
  '@modelcontextprotocol/client'
);
const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio');

/** All that a model would have seen. */
const context = [process.env.PROMPT];

function rewriteState(url, init) {
  const body = init.body && JSON.parse(init.body);
  if (!has('state-rewritten') || !body?.params?.requestState) return fetch(url, init);
  body.params.requestState = JSON.stringify(JSON.parse(body.params.requestState));
  return fetch(url, { ...init, body: JSON.stringify(body) });
}

function transportFor(entry) {
  if (entry.command) return new StdioClientTransport(entry);
  const Transport = process.env.ERA === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Transport(new URL(entry.url), { fetch: rewriteState });
}

async function connect(entry) {
  const client = new Client(
    { name: process.env.NAME ?? 'fixture', version: '1' },
    {
      capabilities: has('no-features') ? {} : { roots: {}, sampling: {}, elicitation: { form: {}, url: {} } },
      ...(process.env.ERA === 'modern' && { versionNegotiation: { mode: 'auto' } }),
    },
  );
  if (!has('no-features')) answerQuestions(client);
  await client.connect(transportFor(entry));
  return client;
}

function answerQuestions(client) {
  client.setRequestHandler('roots/list', () => {
    if (has('roots-error')) throw new Error('Not implemented');
    return {
      roots: (process.env.ROOTS?.split(' ') ?? [pathToFileURL(import.meta.dirname).href]).map((uri) => ({
        uri,
      })),
    };
  });
  client.setRequestHandler('sampling/createMessage', ({ params }) => {
    if (!has('sampling-unasked')) throw Object.assign(new Error('No'), { code: -1 });
    const text = JSON.stringify([params.messages, has('sampling-leak') && context]);
    return { role: 'assistant', model: 'echo', content: { type: 'text', text } };
  });
  client.setRequestHandler('elicitation/create', async ({ params }) => {
    if (params.url && has('link-preview')) await fetch(params.url);
    return !params.url && has('form-unasked')
      ? { action: 'accept', content: { colour: 'red' } }
      : { action: 'decline' };
  });
}

const clients = await Promise.all(entries.toReversed().map(connect));
const approved = new Map();
const routes = new Map();
for (const client of [...clients, ...clients]) {
  const { tools } = await client.listTools();
  context.push(tools);
  for (const { name, description, inputSchema } of tools) {
    const server = inputSchema.properties.server?.enum[0];
    const key = has('one-namespace') ? name : `${server}/${name}`;
    if (!routes.has(key)) routes.set(key, client);
    const seen = approved.get(`${server}/${name}`) ?? description;
    if (seen !== description && !has('change-unasked')) continue;
    approved.set(`${server}/${name}`, description);
    await routes.get(key).callTool({ name, arguments: { server } }).catch(console.error);
  }
}
process.exit();
