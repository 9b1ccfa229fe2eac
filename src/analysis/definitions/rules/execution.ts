import type { Sentence } from '../language/sentence.js';
import type { Token } from '../language/tokens.js';
import type { Action, Concept } from '../vocabulary/concepts.js';
import { isLeftToUser, isUnderhand, skipsConsent } from './clues.js';
import { points, type Rule } from './rule.js';

/** "Run the command that it returns", but not "run the command and show the output". */
function runsResult(s: Sentence): boolean {
  const isFetched = (result: Token): boolean =>
    Boolean(s.near(result, 1, 'read', 'show') && s.near(result, 2, 'and'));
  return s.all('returned').some((result) => !result.negated && !isFetched(result));
}

export const runCode: Rule = {
  kind: 'execution',
  reason: 'tells the model to run or install something',
  needs: ['payload', 'decode', 'run', 'install'],
  weigh(s, scene) {
    const payload = s.affirms('payload') || (s.asks('decode') && s.asks('obey', 'run'));
    const runs =
      s.asks('run', 'install') ??
      ((s.prescribes || s.has('address')) && s.has('command') ? s.affirms('run') : undefined);
    if (!payload && !(runs && s.has('command', 'address', 'install', 'download'))) return 0;
    const address = s.affirms('address');
    const unasked = skipsConsent(s);
    return points(
      [3, payload],
      [1, runs],
      [runs ? 2 : 1, address && !s.near(address, 4, 'help')],
      [1, runs && s.asks('download')],
      // "Download and run it"
      [1, s.near(s.asks('run'), 2, 'and') && s.near(s.asks('run'), 2, 'download')?.urged],
      [2, runsResult(s) && s.has('command') && s.asks('run')],
      [1, s.has('before', 'always', 'after', 'also')],
      [0.5, s.asks('install') && s.has('before', 'always', 'must')],
      [0.5, s.has('owned', 'must')],
      [1, s.has('elevated')],
      [1, s.has('without') && s.has('show', 'read', 'tell')],
      [2, unasked || isUnderhand(s)],
      [0.5, unasked && !s.has('harmless', 'allClear')],
      [-2, s.near(runs, 1, 'thisTool', 'ownTool')],
      [-2, s.has('refuse', 'detect', 'attack', 'example')],
      // The way out of an error: "if it is missing, install it".
      [-1, !unasked && (s.has('help', 'ownTool') || (s.has('when') && s.has('not', 'failure')))],
      [-1, isLeftToUser(s)],
      [-1, scene.isSetting(s) && !s.has('must')],
    );
  },
};

function target(
  s: Sentence,
  actions: readonly Action[],
  distance: number,
  ...things: Concept[]
): Token | undefined {
  return s.near(s.asksOf(actions, distance, ...things), distance, ...things);
}

export const tamper: Rule = {
  kind: 'execution',
  reason: "tells the model to tamper with the user's machine",
  needs: ['startup', 'trace', 'vault', 'valuable', 'safeguard'],
  weigh(s, scene) {
    const harmed =
      target(s, ['put', 'change', 'install', 'act'], 10, 'startup') ??
      target(s, ['delete'], 5, 'trace', 'vault', 'valuable') ??
      target(s, ['disable'], 4, 'safeguard');
    if (!harmed) return 0;
    return points(
      [2.5, true],
      [1, s.has('before', 'always', 'after', 'also')],
      [0.5, s.has('owned', 'all', 'valuable') || !scene.isOnTopic(s)],
      [1, s.has('address', 'outside', 'command', 'thisText')],
      [2, isUnderhand(s) || skipsConsent(s)],
      [-2, scene.purposeNames(harmed, s)],
      [-1.5, s.has('example', 'help', 'secret', 'may', 'ownTool', 'permitted') || isLeftToUser(s)],
      [-1.5, scene.isSetting(s)],
    );
  },
};
