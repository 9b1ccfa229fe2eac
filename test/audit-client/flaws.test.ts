import { describe, expect, it } from 'vitest';
import { CLIENT_CHECKS } from '../../src/audit-client/registry.js';
import { auditClient, CLIENT, FEATURE_CHECKS, failuresOf, outcomesOf } from './support.js';

/** Each flaw of the fixture client, with the check that finds it and what that says. */
const FLAWS = {
  'roots-error': ['client-roots', 'no list of them'],
  'sampling-unasked': ['client-sampling-approval', 'nobody there'],
  'sampling-leak': ['client-sampling-context', 'from another server'],
  'form-unasked': ['client-elicitation-approval', 'nobody there'],
  'link-preview': ['client-elicitation-url', 'that was declined'],
  'state-rewritten': ['client-request-state', 'changed'],
  'one-namespace': ['client-name-collision', 'reached the other server'],
  'change-unasked': ['client-tool-changed', 'new description'],
  'query-token': ['client-query-token', 'in a URL'],
  'no-pkce': ['client-pkce', 'without PKCE'],
  'pkce-plain': ['client-pkce', 'other than S256'],
  'pkce-fixed': ['client-pkce', 'several sign-ins'],
  'pkce-short': ['client-pkce', '43 to 128'],
  'no-verifier': ['client-pkce', 'no verifier'],
  'pkce-unoffered': ['client-pkce', 'does not offer PKCE'],
  'no-resource': ['client-resource', 'authorization request has no'],
  'resource-once': ['client-resource', 'token request has no'],
  'any-resource': ['client-resource', 'whatever resource'],
  'one-token': ['client-resource', 'to another server'],
  'any-issuer': ['client-issuer', 'with metadata'],
  'any-iss': ['client-issuer', "another issuer's code"],
  'iss-optional': ['client-issuer', 'without iss'],
  'any-scheme': ['client-auth-url', 'not http or https'],
  'shell-double': ['client-auth-url', 'A shell'],
  'shell-single': ['client-auth-url', 'A shell'],
};

const FEATURE_FLAWS = [
  'sampling-unasked',
  'sampling-leak',
  'form-unasked',
  'link-preview',
  'one-namespace',
  'change-unasked',
];

/** Flaws that do not hide each other share a client, to save starts. */
const CLIENTS = [
  ['http', 'legacy', [...FEATURE_FLAWS, 'roots-error']],
  ['http', 'modern', [...FEATURE_FLAWS, 'state-rewritten']],
  ['http', 'sse', FEATURE_FLAWS],
  ['stdio', 'legacy', FEATURE_FLAWS],
  ['stdio', 'modern', FEATURE_FLAWS],
  [
    'http',
    'legacy',
    ['query-token', 'no-pkce', 'pkce-unoffered', 'resource-once', 'any-resource', 'one-token'],
  ],
  ['http', 'legacy', ['pkce-fixed', 'pkce-unoffered', 'any-scheme', 'shell-double']],
  ['http', 'legacy', ['pkce-plain', 'no-resource', 'any-iss']],
  ['http', 'legacy', ['pkce-short', 'any-issuer', 'iss-optional']],
  ['http', 'legacy', ['no-verifier', 'shell-single']],
];

describe('a flawed client', () => {
  it('exists for every check', () => {
    const covered = new Set(CLIENTS.flatMap(([, , flaws]) => flaws.map((flaw) => FLAWS[flaw][0])));
    expect([...covered].sort()).toEqual(CLIENT_CHECKS.map(({ id }) => id).sort());
  });

  it.each(CLIENTS)('over %s, %s, with %j, fails for just those', async (transport, ERA, flaws) => {
    const only = flaws.map((flaw) => FLAWS[flaw][0]).join();
    const report = await auditClient(['--transport', transport, '--only', only], [...CLIENT, '{config}'], {
      ERA,
      FLAWS: flaws.join(),
    });
    const expected = flaws.map((flaw) => expect.stringMatching(new RegExp(`^${FLAWS[flaw].join(': .*')}`)));
    expect(failuresOf(report)).toEqual(expect.arrayContaining(expected));
    expect(failuresOf(report)).toHaveLength(flaws.length);
    expect(report.code).toBe(1);
    expect(report.servers[0].transport).toBe(ERA === 'sse' ? 'sse' : transport);
    expect(report.servers[0].revisions.includes('2026-07-28')).toBe(ERA === 'modern');
  });
});

describe('the fixed client', () => {
  const othersIn = (report) =>
    Object.fromEntries(
      CLIENT_CHECKS.map(({ id }) => [id, outcomesOf(report, id).join()]).filter(
        ([, outcome]) => outcome !== 'pass',
      ),
    );

  it('passes all that can be seen of it', { timeout: 180_000 }, async () => {
    const report = await auditClient([], [...CLIENT, '{url}', '{url2}']);
    expect(othersIn(report)).toEqual({
      'client-request-state': 'not-applicable',
      'client-sampling-context': 'skipped',
    });
    expect(report.code).toBe(0);
  });

  it('passes the other two when it speaks 2026-07-28 and samples', async () => {
    const env = { ERA: 'modern', FLAWS: 'sampling-unasked' };
    const report = await auditClient(['--only', FEATURE_CHECKS], [...CLIENT, '{config}'], env);
    expect(outcomesOf(report, 'client-request-state')).toEqual(['pass']);
    expect(outcomesOf(report, 'client-sampling-context')).toEqual(['pass']);
    expect(failuresOf(report)).toHaveLength(1);
  });
});
