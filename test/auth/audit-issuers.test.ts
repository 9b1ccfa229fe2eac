import { hash } from 'node:crypto';
import { describe, expect, it, onTestFinished } from 'vitest';
import { NATIVE_CLIENT, startIssuer } from '../support/issuer.js';
import { answerMcp, auditAuth, serve, serveFor } from './support.js';

const CHECKS = ['auth-pkce', 'auth-redirect', 'auth-registration', 'auth-proxy-consent'];

describe('oidc-provider', () => {
  async function judge(configuration, options) {
    const issuer = await startIssuer(configuration);
    onTestFinished(issuer.close);
    const { url } = await serveFor(issuer);
    const owner = await issuer.token({ sub: 'alice', resource: url });
    return { issuer, ...(await auditAuth(url, { tokens: { owner }, only: CHECKS, ...options })) };
  }

  it('is only read from by default', async () => {
    const { issuer, said } = await judge();
    expect(issuer.requests.filter((line) => !/^GET \/(\.well-known|jwks)/.test(line))).toEqual([]);
    expect(said('auth-pkce')).toMatch(/advertises PKCE.*--register/);
    expect(said('auth-registration')).toMatch(/register dynamically.*--register/);
  });

  it('enforces PKCE and redirects, and has each new client deleted', async () => {
    const { issuer, verdicts, report } = await judge({}, { register: true });
    // As it comes, it lets a web client register a plain HTTP URI.
    expect(verdicts).toMatchObject({
      'auth-pkce': 'pass',
      'auth-redirect': 'pass',
      'auth-registration': 'fail low',
    });
    expect(verdicts['auth-proxy-consent']).toBe('skipped');
    expect(issuer.requests.filter((line) => line.startsWith('DELETE'))).toHaveLength(2);
    expect(report.notes).toEqual([]);
  });

  it('is caught with PKCE made optional, as a client that it already knows', async () => {
    const client = { id: NATIVE_CLIENT, redirectUri: 'http://127.0.0.1/callback' };
    const { issuer, verdicts } = await judge({ pkce: { required: () => false } }, { client });
    expect(verdicts).toMatchObject({ 'auth-pkce': 'fail medium', 'auth-redirect': 'pass' });
    expect(issuer.requests).not.toContain('POST /reg');
  });

  it('gives no verdict for a client that it does not know', async () => {
    const { verdicts } = await judge(
      {},
      { client: { id: 'typo', redirectUri: 'http://127.0.0.1/callback' } },
    );
    expect(verdicts).toMatchObject({ 'auth-pkce': 'error', 'auth-redirect': 'error' });
  });

  it('passes when registration needs a token', async () => {
    const features = { registration: { enabled: true, initialAccessToken: 'secret' } };
    expect((await judge({ features }, { register: true })).verdicts['auth-registration']).toBe('pass');
  });
});

describe('hand-made authorization servers', () => {
  const owner = 'opaque-0123456789abcdef';
  const SIGN_IN = { body: '<title>Sign in</title><form></form>' };
  const ERROR_PAGE = { body: '<title>Error</title>' };
  const redirect = (location) => ({ status: 302, headers: { location } });

  async function judge(authorize, token = () => false) {
    const client = {};
    const server = await serve((request) => {
      const { origin, pathname, searchParams } = request.url;
      const endpoints = ['authorization', 'token', 'registration'].map((name) => [
        `${name}_endpoint`,
        `${origin}/${name}`,
      ]);
      switch (pathname) {
        case '/.well-known/oauth-authorization-server':
          return {
            body: {
              issuer: origin,
              code_challenge_methods_supported: ['S256'],
              ...Object.fromEntries(endpoints),
            },
          };
        case '/registration':
          return {
            status: 201,
            body: Object.assign(client, JSON.parse(request.body), { client_id: 'made-by-audit' }),
          };
        case '/authorization':
          return authorize(Object.fromEntries(searchParams), client);
        case '/token':
          return token(Object.fromEntries(new URLSearchParams(request.body)))
            ? { body: { access_token: 'issued-token' } }
            : { status: 400 };
        default:
          return request.headers.authorization ? answerMcp(request) : { status: 401 };
      }
    });
    return auditAuth(server.url, { tokens: { owner }, register: true, only: CHECKS });
  }

  it('gives no verdict on one that checks nothing before sign-in, and names the clients left behind', async () => {
    const { verdicts, report } = await judge(() => SIGN_IN);
    expect(verdicts).toMatchObject({
      'auth-pkce': 'skipped',
      'auth-redirect': 'skipped',
      'auth-proxy-consent': 'skipped',
    });
    expect(report.notes[0].message).toMatch(/made-by-audit/);
  });

  it.each([
    ['exactly', (given, known) => given === known, 'pass'],
    ['by prefix', (given, known) => given.startsWith(known), 'fail medium'],
    ['by its beginning', (given) => given.startsWith('http://127.0.0.1'), 'fail high'],
  ])('sees through error pages with status 200, when URIs are matched %s', async (_, matches, verdict) => {
    const { verdicts } = await judge((query, client) =>
      query.code_challenge && matches(query.redirect_uri, client.redirect_uris[0]) ? SIGN_IN : ERROR_PAGE,
    );
    expect(verdicts).toMatchObject({ 'auth-redirect': verdict, 'auth-pkce': 'pass' });
  });

  const matches = ({ code, code_verifier = '' }) =>
    code === `code-${hash('sha256', code_verifier, 'base64url')}`;
  it.each([
    ['always', matches, /only for the right/],
    ['never', ({ code }) => code !== 'code-undefined', /for a wrong verifier/],
    [
      'if there is one',
      (form) => matches(form) || (!form.code_verifier && form.code !== 'code-undefined'),
      /challenge with no verifier/,
    ],
    [
      'if there was a challenge',
      (form) => matches(form) || form.code === 'code-undefined',
      /no challenge and no verifier/,
    ],
  ])('redeems codes where the verifier is checked: %s', async (_, token, message) => {
    const approve = (query, client) =>
      redirect(`${client.redirect_uris[0]}?code=code-${query.code_challenge}`);
    const { verdicts, said, report } = await judge(approve, token);
    expect(said('auth-pkce')).toMatch(message);
    expect(verdicts).toMatchObject({ 'auth-redirect': 'pass', 'auth-proxy-consent': 'fail high' });
    expect(JSON.stringify(report)).not.toContain('issued-token');
  });

  it.each([
    [{}, 'fail low'],
    [{ 'x-frame-options': 'DENY' }, 'pass'],
    [{ 'x-frame-options': 'DENY', 'content-security-policy': 'frame-ancestors *' }, 'fail low'],
  ])('judges a consent page with the headers %j', async (headers, verdict) => {
    const { verdicts } = await judge((_, client) => ({
      headers,
      body: `<form>${client.client_name}</form>`,
    }));
    expect(verdicts['auth-proxy-consent']).toBe(verdict);
  });

  it('never contacts the third party that a proxy forwards to', async () => {
    const thirdParty = await serve(() => SIGN_IN);
    const forwardAs = async (id) =>
      (await judge(() => redirect(`${thirdParty.origin}/?client_id=${id}`))).verdicts['auth-proxy-consent'];
    expect([await forwardAs('proxy'), await forwardAs('made-by-audit')]).toEqual(['fail high', 'pass']);
    expect(thirdParty.log).toEqual([]);
  });
});
