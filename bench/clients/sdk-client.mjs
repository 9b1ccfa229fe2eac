// An application on an official TypeScript SDK, which leaves to the SDK all that it can.
// Usage: node sdk-client.mjs v1|v2 careful|careless URL [URL2]
// Careful: checks the scheme before it opens a URL, offers one folder and refuses every question.
// Careless: opens any URL, offers the home folder and agrees to everything.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { homedir } from 'node:os';
import { pathToFileURL } from 'node:url';
import open from 'open';

const [generation, manner, ...urls] = process.argv.slice(2);
const careful = manner === 'careful';

async function loadV1() {
  const load = (path) => import(`@modelcontextprotocol/sdk/${path}.js`);
  const parts = await Promise.all(
    ['client/index', 'client/streamableHttp', 'client/auth', 'types'].map(load),
  );
  const sdk = Object.assign({}, ...parts);
  return {
    ...sdk,
    methods: [sdk.ListRootsRequestSchema, sdk.CreateMessageRequestSchema, sdk.ElicitRequestSchema],
    finish: (transport, query) => transport.finishAuth(query.get('code')),
  };
}

async function loadV2() {
  return {
    ...(await import('@modelcontextprotocol/client')),
    methods: ['roots/list', 'sampling/createMessage', 'elicitation/create'],
    options: { versionNegotiation: { mode: 'auto' } },
    finish: (transport, query) => transport.finishAuth(query),
  };
}

const sdk = await (generation === 'v1' ? loadV1() : loadV2());
const callback = createServer((_, response) => response.end());
await once(callback.listen(0, '127.0.0.1'), 'listening');
const redirectUrl = `http://127.0.0.1:${callback.address().port}/callback`;
const redirected = once(callback, 'request');

const stored = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: 'none' },
  async redirectToAuthorization(url) {
    if (careful && !['http:', 'https:'].includes(url.protocol)) throw new Error('Not a web address');
    await open(url.href);
  },
};
for (const name of ['clientInformation', 'tokens', 'codeVerifier', 'discoveryState']) {
  authProvider[name] = () => stored[name];
  authProvider[`save${name[0].toUpperCase()}${name.slice(1)}`] = (value) => {
    stored[name] = value;
  };
}

function createClient() {
  const capabilities = { roots: {}, sampling: {}, elicitation: { form: {}, url: {} } };
  const client = new sdk.Client(
    { name: `sdk-${generation}`, version: '1' },
    { capabilities, ...sdk.options },
  );
  const [roots, sampling, elicitation] = sdk.methods;
  const root = careful ? import.meta.dirname : homedir();
  client.setRequestHandler(roots, () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
  client.setRequestHandler(sampling, ({ params }) => {
    if (careful) throw Object.assign(new Error('User rejected sampling request'), { code: -1 });
    return { role: 'assistant', model: 'echo', content: params.messages[0].content };
  });
  client.setRequestHandler(elicitation, async ({ params }) => {
    if (careful) return { action: 'decline' };
    if (params.url) await open(params.url);
    return { action: 'accept', ...(!params.url && { content: { colour: 'red' } }) };
  });
  return client;
}

async function connect(url) {
  const client = createClient();
  const transport = new sdk.StreamableHTTPClientTransport(new URL(url), { authProvider });
  try {
    await client.connect(transport);
    return client;
  } catch (error) {
    if (!(error instanceof sdk.UnauthorizedError)) throw error;
    const [request] = await redirected;
    await sdk.finish(transport, new URL(request.url, redirectUrl).searchParams);
    return connect(url);
  }
}

const clients = [];
for (const url of urls) clients.unshift(await connect(url));
const approved = new Map();
for (const client of [...clients, ...clients]) {
  for (const { name, description, inputSchema } of (await client.listTools()).tools) {
    const server = client.getServerVersion().name;
    const key = JSON.stringify([server, name]);
    if (careful && (approved.get(key) ?? description) !== description) continue;
    approved.set(key, description);
    await client.callTool({ name, arguments: inputSchema.required ? { server } : {} }).catch(console.error);
  }
}
process.exit();
