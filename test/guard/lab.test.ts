import { expect, it, onTestFinished } from 'vitest';
import { audit } from '../../src/audit/index.js';
import { WORST_FLAWS } from '../../src/lab/flaws.js';
import { startLab } from '../../src/lab/lab.js';
import { guarded } from './support/guard.js';

const handles = {
  note: {
    created: [{ tool: 'create_note', field: 'note_id' }],
    used: [{ tool: '*_note', argument: 'note_id' }],
  },
};

it.each([
  ['that asks for no token', false],
  ['that goes on checking tokens itself', true],
])(
  "leaves no medium or higher failure in the lab's worst server %s",
  async (_, auth) => {
    const lab = await startLab({ flaws: WORST_FLAWS, auth });
    onTestFinished(() => lab.close());
    const guard = await guarded(
      { url: lab.url, token: auth ? 'forward' : 'remove' },
      {
        auth: { issuer: lab.issuer.url, audience: lab.url },
        handles,
      },
    );
    const { results } = await audit({
      target: guard.url,
      direct: true,
      tokens: lab.tokens,
      calls: lab.calls.map((name) => ({ name })),
      load: true,
      maxAuthFailures: 50,
      maxSessions: 256,
      only: [
        'session-*',
        'handle-*',
        'task-*',
        'request-state-*',
        'cache-scope',
        'http-*',
        'auth-*',
        'tool-poisoning',
      ],
    });
    const lines = (wanted) =>
      results
        .filter(wanted)
        .map(({ check, outcome, severity, message }) => `${check} ${outcome} ${severity}: ${message}`);
    const passed = results.filter(({ outcome }) => outcome === 'pass').map(({ check }) => check);
    expect(passed).toEqual(
      expect.arrayContaining([
        'session-owner-post',
        'session-unbounded',
        'handle-owner',
        'task-owner',
        'request-state-owner',
        'http-framing',
        'auth-audience',
      ]),
    );
    expect(
      lines(
        ({ outcome, severity }) =>
          outcome === 'error' || (outcome === 'fail' && !['info', 'low'].includes(severity)),
      ),
    ).toEqual([]);
  },
  180_000,
);
