import { describe, expect, it } from 'vitest';
import { ALL_CHECKS } from '../../src/cli/all-checks.js';
import { answerChecklist, CHECKLIST } from '../../src/report/checklist/answers.js';
import { runCli } from '../support/cli.js';
import { folderWith, reportOf, result, skip } from './support.js';

const QUESTIONS = CHECKLIST.flatMap(({ questions }) => questions);

const rowOf = (id, ...reports) =>
  answerChecklist(reports)
    .flatMap(({ rows }) => rows)
    .find(({ question }) => question.id === id);

describe('the checklist', () => {
  it('answers each question by a check, or says how a person finds out', () => {
    expect(QUESTIONS.filter(({ checks, person }) => !checks?.length && !person)).toEqual([]);
    expect(new Set(QUESTIONS.map(({ id }) => id)).size).toBe(QUESTIONS.length);
  });

  it('names only checks that exist', () => {
    const named = new Set(QUESTIONS.flatMap(({ checks = [], clues = [] }) => [...checks, ...clues]));
    for (const { id } of ALL_CHECKS) named.delete(id);
    expect([...named]).toEqual([]);
  });

  it('has a row for every check of a running server or client', () => {
    const named = QUESTIONS.flatMap(({ checks = [], clues = [] }) => [...checks, ...clues]);
    const live = ALL_CHECKS.filter(({ family }) => family !== 'config' && family !== 'source');
    expect(live.map(({ id }) => id).filter((id) => !named.includes(id))).toEqual([]);
  });

  it('does not take a scan without listings for a server without tools', () => {
    const scan = reportOf([result('tool-changed', 'not-applicable')], { command: 'scan' });
    expect(rowOf('F5', scan).answer).toBe('open');
  });

  const origin = (outcome, more = {}) => result('http-origin', outcome, more);
  const rebinding = result('http-dns-rebinding', 'pass');

  it.each([
    ['yes', 'T1', [origin('pass'), rebinding]],
    ['no', 'T1', [origin('pass'), origin('fail'), rebinding]],
    ['open', 'T1', [origin('error'), rebinding]],
    ['open', 'T1', [origin('pass'), skip('http-origin', 'Add --load.'), rebinding]],
    ['open', 'T1', [rebinding]],
    ['person', 'T1', [origin('fail', { severity: 'info' }), rebinding]],
    ['not-applicable', 'T3', [result('http-header-mismatch', 'not-applicable')]],
    ['person', 'R1', [result('request-state-integrity', 'pass')]],
    ['open', 'H1', [result('source-handle-owner', 'pass')]],
    ['no', 'H1', [result('handle-owner', 'pass'), result('handle-key-collision', 'fail')]],
    [
      'no',
      'T2',
      [result('auth-required', 'pass'), result('http-bind', 'pass'), result('auth-bypass', 'fail')],
    ],
    ['no', 'H1', [result('source-handle-owner', 'fail')]],
  ])('gives %s to %s (%#)', (answer, id, results) => {
    expect(rowOf(id, reportOf(results)).answer).toBe(answer);
  });

  it('says what would settle an open question', () => {
    expect(rowOf('A2', reportOf([skip('auth-audience', 'Set the token.')])).next).toEqual(['Set the token.']);
    expect(rowOf('A2', reportOf([])).next).toEqual(['Run `mcp-bulwark audit`.']);
  });

  it('keeps an accepted failure a no', () => {
    const results = [result('auth-audience', 'fail')];
    const row = rowOf('A2', reportOf(results, { policy: { baseline: reportOf(results) } }));
    expect(row).toMatchObject({ answer: 'no', standings: [{ accepted: true }] });
  });

  it('joins several reports', async () => {
    const cwd = folderWith({ 'a.json': reportOf([origin('pass')]), 'b.json': reportOf([rebinding]) });
    const { stdout } = await runCli(['report', 'checklist', 'a.json', 'b.json'], { cwd });
    expect(stdout).toMatch(/^\| T1 \|.*\| Yes \| `http-origin` passed, `http-dns-rebinding` passed \|/m);
  });
});
