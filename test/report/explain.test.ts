import { describe, expect, it } from 'vitest';
import { ALL_CHECKS } from '../../src/cli/all-checks.js';
import { nearIds } from '../../src/report/near-ids.js';
import { runCli } from '../support/cli.js';

const IDS = ALL_CHECKS.map(({ id }) => id);

describe('explain', () => {
  it('lists every check', async () => {
    const { stdout, code } = await runCli(['explain']);
    expect(code).toBe(0);
    expect(stdout.match(/(?<=^ {2})[a-z-]+/gm)?.sort()).toEqual(IDS.toSorted());
  });

  it('explains one, however its id is typed', async () => {
    const { risk, method, fix } = ALL_CHECKS.find(({ id }) => id === 'http-origin');
    const { stdout } = await runCli(['explain', 'HTTP_Origin:3f9a']);
    for (const text of [risk, method, fix, 'Specification MUST', 'CWE-346']) expect(stdout).toContain(text);
  });

  it('names the commands that run a check, in JSON', async () => {
    const { stdout } = await runCli(['explain', 'tool-poisoning', '--format', 'json']);
    expect(JSON.parse(stdout)).toMatchObject({ id: 'tool-poisoning', commands: ['audit', 'scan'] });
  });

  it('answers a wrong id with near ones', async () => {
    const { stderr, code } = await runCli(['explain', 'http-orign']);
    expect(code).toBe(2);
    expect(stderr).toContain('Did you mean http-origin');
  });

  it.each([
    ['rebinding', ['http-dns-rebinding']],
    ['poisoning-tool', ['tool-poisoning']],
    ['zzzz', []],
  ])('takes %s for %o', (typed, expected) => {
    expect(nearIds(typed, IDS)).toEqual(expected);
  });
});
