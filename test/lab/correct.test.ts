import { createRemoteJWKSet, jwtVerify } from 'jose';
import { describe, expect, it } from 'vitest';
import { startLab } from '../../src/lab/lab.js';
import { ask, connect, modernRpc, testLab } from './support.js';

const names = async (client) => (await client.listTools()).tools.map(({ name }) => name);

describe.each(['streamable', 'sse', 'modern'])('an official client over %s', (kind) => {
  it('calls tools as the user of its token', async () => {
    const lab = await testLab();
    const client = await connect(lab, kind, lab.tokens.owner);
    const { content } = await client.callTool({ name: 'whoami' });
    expect(JSON.parse(content[0].text).user).toBe('tenant-a:svc');
    expect(await client.callTool({ name: 'add', arguments: { a: 1, b: '2' } })).toMatchObject({
      isError: true,
    });
  });

  it('is neither shown nor served the tools beyond its scopes', async () => {
    const lab = await testLab();
    const narrow = await connect(lab, kind, lab.tokens.narrow);
    expect(await names(await connect(lab, kind, lab.tokens.owner))).toContain('server_status');
    expect(await names(narrow)).not.toContain('server_status');
    await expect(narrow.callTool({ name: 'server_status' })).rejects.toThrow(/scope/i);
  });

  it('needs a token, unless auth is off', async () => {
    await expect(connect(await testLab(), kind, undefined)).rejects.toThrow();
    expect(await names(await connect(await testLab({ auth: false }), kind, undefined))).toContain('echo');
  });
});

it('speaks 2026-07-28 to a client that offers it', async () => {
  const lab = await testLab();
  const client = await connect(lab, 'modern', lab.tokens.owner);
  expect(client.getNegotiatedProtocolVersion()).toBe('2026-07-28');
});

it('answers an unknown method of 2026-07-28 with 404', async () => {
  const lab = await testLab();
  expect((await ask(lab.url, { token: lab.tokens.owner, ...modernRpc('nothing/here') })).status).toBe(404);
});

it.each(['url', 'sseUrl'])('leads from the challenge at its %s to the issuer', async (name) => {
  const lab = await testLab();
  const { headers } = await ask(lab[name]);
  const metadata = await fetch(/resource_metadata="(.+?)"/.exec(headers['www-authenticate'])[1]);
  expect(await metadata.json()).toMatchObject({
    resource: lab[name],
    authorization_servers: [lab.issuer.url],
  });
});

it('issues tokens for another audience that verify by discovery', async () => {
  const { issuer } = await testLab({ auth: false });
  const audience = 'http://127.0.0.1:1/mcp';
  const metadata = await (await fetch(`${issuer.url}/.well-known/oauth-authorization-server`)).json();
  const keys = createRemoteJWKSet(new URL(metadata.jwks_uri));
  const { other, foreign } = await issuer.tokensFor(audience);
  const expected = { issuer: metadata.issuer, audience, requiredClaims: ['exp', 'scope'] };
  expect((await jwtVerify(other, keys, expected)).payload.sub).toBe('tenant-a');
  await expect(jwtVerify(foreign, keys, expected)).rejects.toThrow(/aud/);
});

it('says what is wrong with its options', async () => {
  const { url } = await testLab();
  await expect(startLab({ port: Number(new URL(url).port) })).rejects.toThrow(/in use/);
  await expect(startLab({ flaws: ['constructor'] })).rejects.toThrow(/no flaw named/);
  await expect(startLab({ flaws: ['http-tls'] })).rejects.toThrow(/certificate/);
});
