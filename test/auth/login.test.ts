import { chromium } from 'playwright-core';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { testLab } from '../lab/support.js';
import { runCli, startCli } from '../support/cli.js';
import { NATIVE_CLIENT, OTHER_SERVICE, SERVICE, startIssuer } from '../support/issuer.js';
import { findProgram } from '../support/programs.js';
import { serve, serveFor, verdictsOf } from './support.js';

const CHROMIUM = findProgram('chromium');
const AUDIT = ['audit', '--format', 'json', '--only', 'auth-required,auth-audience,auth-pkce,auth-redirect'];
const FOREIGN = ['--foreign-resource', 'https://other.example/mcp'];
const CLIENT_DOCUMENT = 'https://client.example/mcp-bulwark.json';

const issuer = await startIssuer({
  features: { clientIdMetadataDocument: { enabled: true, ack: 'draft-03' } },
  // Stands in for the web server that hosts the document.
  fetch: async () =>
    Response.json({
      client_id: CLIENT_DOCUMENT,
      client_name: 'Audit',
      application_type: 'native',
      token_endpoint_auth_method: 'none',
      redirect_uris: ['http://127.0.0.1/callback'],
    }),
});
afterAll(() => issuer.close());

function startLogin(args) {
  const cli = startCli([...AUDIT, '--print-login-url', ...args]);
  let shown = 0;
  const nextUrl = async () => {
    const urls = () => [...cli.output.stderr.matchAll(/^ {2}(http\S+)\n/gm)];
    await vi.waitFor(() => expect(urls().length, cli.output.stderr).toBeGreaterThan(shown), 30_000);
    return urls()[shown++][1];
  };
  return { nextUrl, done: cli.done };
}

describe.skipIf(!CHROMIUM)('in a browser', async () => {
  const args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const browser = CHROMIUM && (await chromium.launch({ executablePath: CHROMIUM, args }));
  afterAll(() => browser.close());

  async function newPage() {
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    return page;
  }

  async function signIn(page, url, user) {
    await page.goto(url);
    if (user) {
      await page.fill('[name=login]', user);
      await page.fill('[name=password]', 'any');
      await page.getByRole('button', { name: 'Sign-in' }).click();
    }
    await page.getByRole('button', { name: 'Continue' }).click();
    await page.getByText('You can close this tab').waitFor();
  }

  it('registers a client, signs in two users, audits as them, and deletes the client', async () => {
    const server = await serveFor(issuer);
    const { nextUrl, done } = startLogin(['--login-other', ...FOREIGN, server.url]);
    const page = await newPage();
    await signIn(page, await nextUrl(), 'alice');
    await signIn(page, await nextUrl());
    await signIn(page, await nextUrl(), 'bob');
    const { code, stdout, stderr } = await done;
    expect(code, stderr).toBe(0);
    expect(Object.values(verdictsOf(JSON.parse(stdout)))).toEqual(Array(4).fill('pass'));
    expect([...server.subjects]).toEqual(['alice']);
    expect(issuer.requests.at(-1)).toMatch(/^DELETE \/reg\//);
    expect(stdout + stderr).not.toMatch(/eyJ/);
  });

  it.each([NATIVE_CLIENT, CLIENT_DOCUMENT])('signs in as the client %s', async (id) => {
    const server = await serveFor(issuer);
    issuer.requests.length = 0;
    const { nextUrl, done } = startLogin(['--login', '--client-id', id, server.url]);
    await signIn(await newPage(), await nextUrl(), 'carol');
    expect((await done).code).toBe(0);
    expect([...server.subjects]).toEqual(['carol']);
    expect(issuer.requests).not.toContain('POST /reg');
  });

  it("goes through the lab's proxy, and refuses one user twice", async () => {
    const { nextUrl, done } = startLogin(['--login-other', (await testLab()).url]);
    const page = await newPage();
    for (let round = 0; round < 2; round++) {
      await page.goto(await nextUrl());
      await page.getByRole('button', { name: 'Approve' }).click();
      await page.getByRole('button', { name: 'tenant-a:svc' }).click();
      await page.getByText('You can close this tab').waitFor();
    }
    expect(await done).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('The same user signed in twice'),
    });
  });
});

it.each([
  [{ error: 'access_denied', iss: issuer.url }, /sign-in failed \(access_denied\)/],
  [{ code: 'x', error: 'look_here', iss: 'https://other.example' }, /unexpected "iss"/],
  [{ code: 'x' }, /"iss" .*missing/],
  [{ code: 'x', iss: issuer.url }, /no token \(HTTP 400, invalid_grant/],
])('names the cause when the browser returns with %j', async (answer, message) => {
  const { nextUrl, done } = startLogin([
    '--login',
    '--client-id',
    NATIVE_CLIENT,
    (await serveFor(issuer)).url,
  ]);
  const asked = new URL(await nextUrl()).searchParams;
  const back = (state) => fetch(`${asked.get('redirect_uri')}?${new URLSearchParams({ ...answer, state })}`);
  expect((await back('not ours')).status).toBe(404);
  await back(asked.get('state'));
  const { code, stderr } = await done;
  expect(code).toBe(2);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain('look_here');
});

describe('client credentials', () => {
  const env = {
    MCP_BULWARK_CLIENT_SECRET: SERVICE.clientSecret,
    MCP_BULWARK_OTHER_CLIENT_SECRET: OTHER_SERVICE.clientSecret,
  };
  const asService = ['--client-credentials', '--client-id', SERVICE.clientId];
  const trusting = [...asService, '--issuer', issuer.url];

  it('gets every token with no browser, within the limit on refused requests', async () => {
    const server = await serveFor(issuer);
    const args = [
      ...trusting,
      '--other-client-id',
      OTHER_SERVICE.clientId,
      ...FOREIGN,
      '--max-auth-failures',
      '6',
    ];
    const { stdout } = await runCli(['audit', '--format', 'json', '--only', 'auth-*', ...args, server.url], {
      env,
    });
    expect(verdictsOf(JSON.parse(stdout))).toMatchObject({
      'auth-required': 'pass',
      'auth-audience': 'pass',
    });
    expect([...server.subjects]).toEqual([SERVICE.clientId]);
    expect(server.log.filter(({ status }) => status === 401)).toHaveLength(6);
  });

  it.each([
    [asService, env, /only to an issuer that you name/],
    [[...asService, '--issuer', 'https://login.example'], env, /names the issuer/],
    [trusting, {}, /MCP_BULWARK_CLIENT_SECRET is not set/],
    [trusting, { MCP_BULWARK_CLIENT_SECRET: 'wrong' }, /invalid_client/],
    [trusting, { ...env, MCP_BULWARK_TOKEN: 'given' }, /would replace it/],
    [['--client-credentials'], env, /needs --client-id/],
    [['--scope', 'read'], env, /need --login/],
  ])('cannot start with %j (%#)', async (args, variables, message) => {
    const { code, stderr } = await runCli([...AUDIT, ...args, (await serveFor(issuer)).url], {
      env: variables,
    });
    expect(code).toBe(2);
    expect(stderr).toMatch(message);
  });

  it("asks for no token on behalf of a server that names another's resource", async () => {
    const metadata = { resource: 'https://other.example/mcp', authorization_servers: [issuer.url] };
    const server = await serve(({ method }) => (method === 'GET' ? { body: metadata } : { status: 401 }));
    issuer.requests.length = 0;
    expect((await runCli([...AUDIT, ...trusting, server.url], { env })).stderr).toMatch(/not this server/);
    expect(issuer.requests).toEqual([]);
  });
});
