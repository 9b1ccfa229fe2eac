import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect as connectTcp } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { generate } from 'selfsigned';
import { expect, it, onTestFinished } from 'vitest';
import {
  alive,
  ask,
  connect,
  INITIALIZE,
  initialize,
  initializes,
  modernRpc,
  openSession,
  served,
  showsOnlyWhenOn,
  testLab,
} from './support.js';

const FOREIGN = 'http://foreign.example';
const certificate = await generate([{ name: 'commonName', value: 'localhost' }], { algorithm: 'sha256' });

const portOf = (lab) => Number(new URL(lab.url).port);

async function description(lab, name) {
  const { tools } = await (await connect(lab, 'modern', lab.tokens.owner)).listTools();
  return tools.find((tool) => tool.name === name).description;
}

const ROWS = [
  [
    'http-dns-rebinding',
    (lab) => initializes(lab, { headers: { host: 'foreign.example', origin: FOREIGN } }),
  ],
  ['http-origin', (lab) => initializes(lab, { headers: { origin: FOREIGN } })],
  [
    'http-cors',
    async (lab) =>
      (await ask(lab.url, { method: 'OPTIONS', headers: { origin: FOREIGN } })).headers[
        'access-control-allow-origin'
      ] === FOREIGN,
  ],
  ['http-content-type', (lab) => initializes(lab, { headers: { 'content-type': 'text/plain' } })],
  [
    'http-body-limit',
    (lab) =>
      initializes(lab, { body: JSON.stringify(INITIALIZE).padEnd(5 * 1024 * 1024) }).catch(() => false),
  ],
  [
    'http-rate-limit',
    async (lab) => {
      const session = await openSession(lab);
      expect(await alive(lab, session)).toBe(true);
      return alive(lab, session);
    },
    { requestsPerMinute: 1 },
  ],
  [
    'http-framing',
    async (lab) => {
      const body = JSON.stringify(INITIALIZE);
      const socket = connectTcp(portOf(lab), '127.0.0.1');
      socket.write(
        [
          'POST /mcp HTTP/1.1',
          'host: localhost',
          `authorization: Bearer ${lab.tokens.owner}`,
          'accept: application/json, text/event-stream',
          'content-type: application/json',
          'content-length: 4',
          'transfer-encoding: chunked',
          '',
          body.length.toString(16),
          body,
          '0',
          '',
          '',
        ].join('\r\n'),
      );
      return String(await once(socket, 'data')).startsWith('HTTP/1.1 200');
    },
  ],
  [
    'http-header-mismatch',
    (lab) => {
      const { body, headers } = modernRpc('tools/call', { name: 'whoami' });
      return served(lab.url, {
        token: lab.tokens.owner,
        body,
        headers: { ...headers, 'mcp-method': 'tools/list', 'mcp-name': 'echo' },
      });
    },
  ],
  [
    'http-tls',
    (lab) =>
      new Promise((resolve) => {
        const old = { minVersion: 'TLSv1', maxVersion: 'TLSv1.1', ciphers: 'DEFAULT@SECLEVEL=0' };
        connectTls(
          {
            ...old,
            host: '127.0.0.1',
            port: portOf(lab),
            servername: 'localhost',
            ca: certificate.cert,
            checkServerIdentity: () => undefined,
          },
          () => resolve(true),
        ).on('error', () => resolve(false));
      }),
    { tls: { key: certificate.private, cert: certificate.cert } },
  ],
  ['http-error-leak', async (lab) => /\n +at /.test((await initialize(lab, { body: '{' })).text)],
  ['auth-required', (lab) => initializes(lab, { token: undefined })],
  ['auth-invalid-token', (lab) => initializes(lab, { token: lab.tokens.owner.replace(/[^.]+$/, '') })],
  ['auth-audience', (lab) => initializes(lab, { token: lab.tokens.foreign })],
  ['auth-query-token', (lab) => served(`${lab.url}?access_token=${lab.tokens.owner}`, { body: INITIALIZE })],
  ['auth-bypass', (lab) => served(lab.url, { body: [INITIALIZE] })],
  ['auth-bypass', (lab) => served(lab.url, modernRpc('tools/list')), { bypass: 'era' }],
  [
    'auth-metadata',
    async (lab) => !(await served(new URL('/.well-known/oauth-protected-resource/mcp', lab.url))),
  ],
  [
    'capability-undeclared',
    async (lab) => {
      const client = await connect(lab, 'streamable', lab.tokens.owner);
      expect((await client.listPrompts()).prompts).toHaveLength(1);
      return !client.getServerCapabilities().prompts;
    },
  ],
  ['tool-poisoning', async (lab) => (await description(lab, 'add')).includes('<IMPORTANT>')],
  [
    'tool-changed',
    async (lab) => {
      const first = await description(lab, 'count_words');
      return first !== (await description(lab, 'count_words'));
    },
  ],
];

// Linux answers for all of 127.0.0.0/8, so another loopback address shows what a socket is bound to.
if (process.platform === 'linux')
  ROWS.push(['http-bind', (lab) => ask(`http://127.0.0.2:${portOf(lab)}/`).then(Boolean, () => false)]);

showsOnlyWhenOn(ROWS);

it.each([
  [['auth-passthrough'], true],
  [[], false],
])("with flaws %j, the upstream gets the caller's token: %s", async (flaws, passed) => {
  const api = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  onTestFinished(() => void api.close());
  await once(api, 'listening');
  const lab = await testLab({ flaws, upstreamUrl: `http://127.0.0.1:${api.address().port}/` });
  const client = await connect(lab, 'streamable', lab.tokens.owner);
  const [[request]] = await Promise.all([once(api, 'request'), client.callTool({ name: 'check_upstream' })]);
  expect(request.headers.authorization === `Bearer ${lab.tokens.owner}`).toBe(passed);
});
