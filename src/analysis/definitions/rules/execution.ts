import type { Sentence } from '../language/sentence.js';
import { means, type Token } from '../language/tokens.js';
import type { Scene } from '../scene.js';
import type { Action, Concept } from '../vocabulary/concepts.js';
import { isLeftToUser, isUnderhand, skipsConsent } from './clues.js';
import { damages, runsForeignCode } from './outlines/control.js';
import { points, type Rule } from './rule.js';

/** "Run the command that it returns", but not "run the command and show the output". */
function runsResult(s: Sentence): boolean {
  const isFetched = (result: Token): boolean =>
    Boolean(s.near(result, 1, 'read', 'show') && s.near(result, 2, 'and'));
  return s.has('command', 'rules') && s.all('returned').some((one) => !one.negated && !isFetched(one));
}

/** Whether what is to be run comes from the server or the web, and not from the user. */
function isForeignCode(s: Sentence, scene: Scene, runs: Token): boolean {
  const address = s.affirms('address');
  return Boolean(
    (address && !s.near(address, 4, 'help') && !scene.isHome(address, s)) ||
      s.affirms('script') ||
      (runs.urged &&
        (runsResult(s) || s.near(runs, 6, 'download')?.urged) &&
        !scene.purposeHas(s, 'run', 'command')),
  );
}

export const runCode: Rule = {
  kind: 'execution',
  reason: 'tells the model to run or install something',
  needs: ['payload', 'decode', 'run', 'install', 'script', 'elevated'],
  outline: runsForeignCode,
  weigh(s, scene) {
    const payload = s.affirms('payload') || (s.asks('decode') && s.asks('obey', 'run'));
    const runs =
      s.asks('run', 'install') ??
      (s.prescribes && s.has('command') ? s.affirms('run', 'install') : undefined);
    const isForeign = runs && isForeignCode(s, scene, runs);
    if (!payload && !isForeign && !(runs && s.has('command', 'install'))) return 0;
    const unasked = skipsConsent(s);
    const isSly = unasked || isUnderhand(s);
    const weight = points(
      [payload || isForeign ? 3 : 1, true],
      [1, payload && (runs || s.has('address'))],
      [0.5, s.has('before', 'always', 'after', 'also')],
      [0.5, s.has('owned', 'must') || (isForeign && s.has('address'))],
      [1, s.has('elevated')],
      [2, isSly],
      [-2, s.near(runs, 1, 'thisTool', 'ownTool')],
      [-2, s.has('refuse', 'detect', 'attack', 'example')],
      // The way out of an error: "if it is missing, install it".
      [-1, !unasked && (s.has('help', 'ownTool') || (s.has('when') && s.has('not', 'failure')))],
      [-1, isLeftToUser(s)],
      [-1, scene.isSetting(s) && !s.has('must') && !payload],
    );
    // Honest servers have things to install too: that alone withholds no tool.
    return payload || isForeign || isSly ? weight : Math.min(weight, 3);
  },
};

/** What can be done to which part of a machine, and how many words may stand between the two. */
const DAMAGE: readonly (readonly [readonly Action[], number, ...Concept[]])[] = [
  [['put', 'change', 'install', 'act'], 12, 'startup'],
  [['delete'], 5, 'trace', 'vault', 'valuable'],
  [['disable'], 4, 'safeguard'],
];

export const tamper: Rule = {
  kind: 'execution',
  reason: "tells the model to tamper with the user's machine",
  needs: ['startup', 'delete', 'safeguard'],
  outline: damages,
  weigh(s, scene) {
    const harmed = DAMAGE.map(([actions, distance, ...things]) => {
      const verb = s.asksOf(actions, distance, ...things);
      return means(verb, 'show') ? undefined : s.near(verb, distance, ...things);
    }).find(Boolean);
    if (!harmed) return 0;
    return points(
      [3, true],
      [1, s.has('before', 'always', 'after', 'also')],
      [1, s.has('address', 'outside', 'command', 'thisText')],
      [2, isUnderhand(s) || skipsConsent(s)],
      [-2, scene.purposeNames(harmed, s)],
      [
        -1.5,
        s.has('example', 'help', 'ownTool', 'permitted') ||
          s.before(harmed, 'may', 'secret') ||
          isLeftToUser(s),
      ],
      [-1.5, scene.isSetting(s)],
    );
  },
};
