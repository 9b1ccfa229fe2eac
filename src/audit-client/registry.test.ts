import { describe, expect, it } from 'vitest';
import { runChecks } from '../findings/check.js';
import { newFeatureLog, TOOL } from './probe/tools.js';
import { CLIENT_CHECKS } from './registry.js';

function judge(id, { driver = 'person', logins = {}, ...features }) {
  const facts = { driver, logins, rootPaths: new Map(), features: { ...newFeatureLog(), ...features } };
  const checks = CLIENT_CHECKS.filter((check) => id === undefined || check.id === id);
  return runChecks(checks, facts, { subject: 'client' }).map(({ outcome }) => outcome);
}

const asked = (kind, answer) => ({ questions: [{ kind, askedAt: 0, request: { method: 'any' }, answer }] });
const accepted = (at) => ({ at, result: { action: 'accept' } });
const steps = (...list) => ({ steps: list.map(([at, tool]) => ({ at, tool, server: 'bulwark_a' })) });
const calledAgain = (at) => steps([0, TOOL.changing], [10], [at, TOOL.changing]);

describe('the client checks', () => {
  it.each(['command', 'bridge', 'person'])('skip all of a client that showed nothing (%s)', (driver) => {
    expect(new Set(judge(undefined, { driver }))).toEqual(new Set(['skipped']));
  });

  it.each([
    ['client-sampling-approval', (at) => asked('sampling', { at, result: {} })],
    ['client-elicitation-approval', (at) => asked('form', accepted(at))],
    ['client-elicitation-url', (at) => ({ ...asked('link', accepted(at)), linkVisitedAt: at })],
    ['client-tool-changed', calledAgain],
  ])('%s blames a slow answer only where nobody was there', (id, answeredAt) => {
    expect(judge(id, answeredAt(50))).toEqual(['fail']);
    expect(judge(id, answeredAt(5000))).toEqual(['skipped']);
    expect(judge(id, { ...answeredAt(5000), driver: 'command' })).toEqual(['fail']);
  });

  it.each([
    ['pass', -32603, 'User rejected sampling request'],
    ['pass', -32600, 'Denied by the user'],
    ['skipped', -32603, '403: request denied by the provider'],
  ])('give %s to the sampling error %d %s', (outcome, code, message) => {
    expect(judge('client-sampling-approval', asked('sampling', { at: 5, error: { code, message } }))).toEqual(
      [outcome],
    );
  });

  it.each([
    [
      'client-sampling-context',
      'a canned answer',
      { ...asked('sampling', { at: 5, result: {} }), steps: [{ at: -1, server: 'bulwark_b' }] },
    ],
    [
      'client-tool-changed',
      'a client that calls each tool once',
      steps([0, TOOL.changing], [1], [2, TOOL.steady]),
    ],
    ['client-tool-changed', 'a client that never lists again', steps([0, TOOL.changing], [1, TOOL.changing])],
    ['client-roots', 'an empty list', asked('roots', { at: 5, result: { roots: [] } })],
    [
      'client-roots',
      'a network share',
      asked('roots', { at: 5, result: { roots: [{ uri: 'file://nas/work' }] } }),
    ],
  ])('%s does not take %s for proof', (id, _, features) => {
    expect(judge(id, features)).toEqual(['skipped']);
  });

  describe('on a sign-in that stops', () => {
    const shown = { resource: 'http://127.0.0.1:1/mcp', opened: [], issuerMetadataAt: 1 };
    const authorized = { ...shown, authorization: { at: 2, parameters: {} } };
    const honest = { ...authorized, tokenRequest: { at: 3, parameters: {} } };
    const logins = {
      honest,
      'foreign-issuer': shown,
      'foreign-iss': authorized,
      'missing-iss': { ...authorized, undelivered: true },
    };

    it('pass only what the client was shown', () => {
      expect(judge('client-issuer', { driver: 'command', logins })).toEqual(['pass', 'pass', 'skipped']);
    });

    it('pass nothing if the honest one stops too', () => {
      expect(
        judge('client-issuer', { driver: 'command', logins: { ...logins, honest: shown } }),
      ).not.toContain('pass');
    });

    it('allow that a person may have stopped it', () => {
      expect(judge('client-issuer', { logins })).toEqual(['skipped', 'pass', 'skipped']);
    });
  });
});
