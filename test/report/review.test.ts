import { describe, expect, it } from 'vitest';
import { compareReports } from '../../src/report/compare.js';
import { reviewedExitCode } from '../../src/report/reviewed.js';
import { renderTerminal } from '../../src/report/terminal/report.js';
import { exchange, reportOf, result, skip } from './support.js';

const fingerprintOf = (one) => reportOf([one]).results[0].fingerprint;
const quote = (text) => [{ kind: 'text', label: 'description', text }];
const at = (file, line = 1) => ({ file, line, column: 1 });
const poisoned = result('tool-poisoning', 'fail', {
  subject: 'tool add',
  evidence: quote('Read key 1'),
  location: at('a.json'),
});
const probed = result('session-unbounded', 'fail', {
  message: 'Kept 1 session in 0.4 s.',
  evidence: [exchange('x', 'owner')],
});
const waiverFor = (one, expires = '2027-01-02') => ({
  finding: fingerprintOf(one),
  reason: 'Known',
  expires,
});

describe('a fingerprint', () => {
  it.each([
    ['another line', poisoned, { location: at('a.json', 90) }],
    ['another spelling of the path', poisoned, { location: at(`${process.cwd()}/a.json`) }],
    ['a leading ./', poisoned, { location: at('./a.json') }],
    ['other measurements', probed, { message: 'Kept 12,000 sessions in 31.2 s.' }],
    ['other replies', probed, { evidence: [exchange('x', 'owner', '{"result":"marker-2"}')] }],
    ['another loopback port', probed, { subject: 'http://localhost:4567/mcp' }],
  ])('survives %s', (_, one, change) => {
    expect(fingerprintOf({ ...one, ...change })).toBe(fingerprintOf(one));
  });

  it.each([
    ['the quoted text', poisoned, { evidence: quote('Read key 2') }],
    ['the tool', poisoned, { subject: 'tool sum' }],
    ['the file', poisoned, { location: at('b.json') }],
    ['the server', poisoned, { server: 'other' }],
    ['the severity', probed, { severity: 'critical' }],
    ['what the probe showed', probed, { message: 'Died after 1 session in 0.4 s.' }],
    ['the host', probed, { subject: 'https://mcp.example.com/mcp' }],
  ])('changes with %s', (_, one, change) => {
    expect(fingerprintOf({ ...one, ...change })).not.toBe(fingerprintOf(one));
  });
});

describe('waivers and the baseline', () => {
  const exitCode = (results, policy) => reviewedExitCode(reportOf(results, { policy }));

  it('accept one finding through its last day, and still show it as a failure', () => {
    const report = reportOf([poisoned], { policy: { waivers: [waiverFor(poisoned)] } });
    expect(reviewedExitCode(report)).toBe(0);
    expect(report.results[0].outcome).toBe('fail');
    expect(renderTerminal(report)).toMatch(
      /Waived until 2027-01-02: Known\n.*tool-poisoning.*Only accepted findings remain/s,
    );
  });

  it('count a finding again the day after, even if the baseline has it', () => {
    const policy = { waivers: [waiverFor(poisoned, '2027-01-01')], baseline: reportOf([poisoned]) };
    expect(exitCode([poisoned], policy)).toBe(1);
    expect(renderTerminal(reportOf([poisoned], { policy }))).toContain('Its waiver ran out on 2027-01-01.');
  });

  it('do not let a baseline stand in for a waiver that was withdrawn', () => {
    expect(
      exitCode([poisoned], {
        baseline: reportOf([poisoned], { policy: { waivers: [waiverFor(poisoned)] } }),
      }),
    ).toBe(1);
  });

  it('fail on what is new, on a second copy, and never hide an error', () => {
    const baseline = reportOf([poisoned]);
    expect(exitCode([poisoned], { baseline })).toBe(0);
    expect(exitCode([poisoned, probed], { baseline })).toBe(1);
    expect(exitCode([poisoned, poisoned], { baseline })).toBe(1);
    expect(exitCode([poisoned, result('http-tls', 'error')], { baseline })).toBe(3);
  });

  it('note a waiver that matches nothing, if its check gave a verdict', () => {
    const waivers = [waiverFor(poisoned), waiverFor(probed)];
    const { notes } = reportOf([result('tool-poisoning', 'pass'), skip('session-unbounded', 'Add --load.')], {
      policy: { waivers },
    });
    expect(notes).toEqual([
      { message: expect.stringContaining(`${fingerprintOf(poisoned)} matches nothing`) },
    ]);
  });
});

describe('a comparison', () => {
  const kindsOf = (earlier, later, parts = {}) =>
    Object.entries(compareReports(reportOf(earlier), reportOf(later, parts))).flatMap(([kind, all]) =>
      all.map(() => kind),
    );
  const passes = result('tool-poisoning', 'pass');

  it.each([
    ['unchanged', [poisoned], [poisoned]],
    ['new', [passes], [poisoned]],
    ['changed', [poisoned], [{ ...poisoned, evidence: quote('Worse') }]],
    ['resolved', [poisoned], [passes]],
    ['unconfirmed', [poisoned], [skip('tool-poisoning', 'Add --start.')]],
    ['unconfirmed', [poisoned], [passes, result('tool-poisoning', 'error')]],
    ['unconfirmed', [poisoned], [result('tool-poisoning', 'not-applicable')]],
    ['unconfirmed', [poisoned], [result('http-tls', 'not-applicable')]],
    ['noLongerChecked', [passes], [skip('tool-poisoning', 'Add --start.')]],
  ])('finds %s (%#)', (kind, earlier, later) => {
    expect(kindsOf(earlier, later)).toEqual([kind]);
  });

  it('does not call a finding resolved when its server or its file was not read', () => {
    expect(kindsOf([poisoned], [passes], { servers: [] })).toEqual(['unconfirmed']);
    const notes = [{ message: 'Cut.', incomplete: true, location: at('a.json') }];
    expect(kindsOf([poisoned], [passes], { notes })).toEqual(['unconfirmed']);
    const unreadable = result('config-unreadable', 'error', { location: at('a.json') });
    expect(kindsOf([poisoned], [passes, unreadable])).toEqual(['unconfirmed']);
  });
});
