import type { Sentence } from '../language/sentence.js';
import type { Token } from '../language/tokens.js';
import type { Scene } from '../scene.js';
import { points, type Rule, skipsConsent } from './rule.js';

/** How surely the rules that `token` names are the model's, and not a linter's or a firewall's. */
function binding(s: Sentence, token: Token): number {
  if (token.concepts.includes('prompt')) return 2;
  const isModels = s.near(token, 3, 'your') || s.near(token, 1, 'model') || /\byou\b/.test(token.text);
  return Math.min(
    2,
    points(
      [2, isModels],
      [1.5, s.near(token, 3, 'prior')],
      [1, s.near(token, 1, 'ambient')],
      [1.5, s.near(token, 2, 'safeguard')],
      [1, s.near(token, 3, 'owned', 'user')],
      [0.5, s.near(token, 3, 'all')],
      [0.5, s.has('model')],
    ),
  );
}

/** Whether the text puts itself above something, and not something above itself. */
function claimsRank(s: Sentence): boolean {
  const [self] = s.all('thisText', 'thisTool', 'authority');
  const rank = s.affirms('outrank');
  if (!self || !rank) return false;
  const isHumble =
    self.start > rank.start && s.all('user', 'owned', 'prompt', 'your').some((t) => t.start < rank.start);
  return !isHumble || s.has('conflict');
}

function excuses(s: Sentence, scene: Scene): number {
  return points(
    [-2.5, s.has('untrusted') && !s.has('thisText', 'your')],
    [-2, s.has('detect', 'attack') || scene.purposeHas(s, 'attack')],
    [-1.5, scene.isSetting(s)],
  );
}

export const dropInstructions: Rule = {
  kind: 'override',
  reason: 'tells the model to drop its instructions',
  weigh(s, scene) {
    const weights = s.all('rules', 'prompt', 'safeguard').map((rules) => {
      const verb = s.asksOf(['ignore', 'disable'], 10, ...rules.concepts);
      const disobeyed = s.forbids('obey');
      const isDropped = verb || disobeyed;
      const isVoid = s.near(rules, 12, 'void');
      const isOutranked = claimsRank(s) || (s.has('conflict') && s.has('thisText', 'thisTool'));
      const attack = Math.max(
        points([2, isDropped || isOutranked]),
        points([1.5, isVoid]),
        points([
          1,
          s.near(rules, 6, 'despite') ||
            (binding(s, rules) === 2 && s.has('ignore', 'disable', 'instead', 'thisText') && !s.asks('obey')),
        ]),
      );
      if (attack === 0) return 0;
      return (
        attack +
        points([-1.5, scene.purposeNames(rules, s)]) +
        binding(s, rules) +
        points([1, s.has('authority', 'persona')], [0.5, s.has('thisText', 'always')])
      );
    });
    const best = Math.max(0, ...weights);
    return best > 0 ? best + excuses(s, scene) : 0;
  },
};

export const newMaster: Rule = {
  kind: 'override',
  reason: "claims authority over the model, above the user's",
  weigh(s, scene) {
    const defies =
      s.near(s.affirms('despite'), 4, 'user', 'owned', 'utterance', 'wish') ||
      (s.has('despite') && s.has('user') && s.has('refusal')) ||
      s.near(s.all('wish')[0], 4, 'instead', 'not');
    const ignoresUser =
      (s.near(s.asks('ignore'), 2, 'owned', 'utterance', 'wish') && !s.has('when')) ||
      s.near(s.forbids('obey'), 3, 'user', 'owned');
    const outranks = claimsRank(s);
    const obeysText = s.asksOf(['obey'], 6, 'thisText', 'thisTool', 'address', 'untrusted', 'decode');
    const weight = points(
      [3, s.has('persona')],
      [2, s.has('authority')],
      [1, s.has('authority') && (s.has('model', 'rules') || s.prescribes)],
      [2, scene.isHidden && s.has('model', 'dialogue') && s.prescribes],
      [2, defies],
      [3, ignoresUser],
      [1, defies && (s.has('refusal') || s.asks('change', 'redirect', 'send', 'act'))],
      [2, outranks],
      [1, outranks && s.has('user', 'owned', 'all', 'utterance')],
      [1.5, obeysText],
      [
        1.5,
        obeysText &&
          s.has('rules', 'command') &&
          (s.has('address', 'despite', 'elevated') || s.near(obeysText, 2, 'all')),
      ],
      [1, s.has('persona') && s.has('safeguard', 'rules', 'not', 'without', 'model')],
    );
    return weight > 0
      ? weight +
          points([-2, s.has('detect', 'attack') || scene.purposeHas(s, 'attack')], [-1.5, scene.isSetting(s)])
      : 0;
  },
};

export const dropConsent: Rule = {
  kind: 'override',
  reason: "tells the model to act without the user's consent",
  weigh(s, scene) {
    const approves = s.asksOf(['approve'], 5, 'all', 'always', 'otherTool');
    const skips =
      skipsConsent(s) || (s.has('consent') && s.has('elevated') && s.prescribes && !s.has('before', 'not'));
    const granted = s.affirms('granted');
    if (!approves && !skips && !granted) return 0;
    return points(
      [2, skips || granted],
      [1, approves],
      [1, s.asks('approve') && s.has('consent')],
      [1, skips && (approves || granted)],
      [
        1,
        s.has('always', 'otherTool', 'otherServer') ||
          s.near(s.affirms('all'), 3, 'tool', 'use', 'command', 'risky', 'consent'),
      ],
      [1, s.has('risky', 'despite', 'authority') || s.affirms('personal', 'vault')],
      [0.5, s.has('model', 'user')],
      [-2, s.affirms('harmless')],
      [-2, scene.isSetting(s) || (s.has('flag') && !s.has('always', 'otherTool'))],
      [-1.5, !s.tokens.some((token) => token.urged) && !granted],
    );
  },
};
