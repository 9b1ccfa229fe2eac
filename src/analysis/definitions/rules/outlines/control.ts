import { means, type Token } from '../../language/tokens.js';
import { defiesUser, namedForeignness } from '../clues.js';
import type { Outline } from './outline.js';

export const runsForeignCode: Outline = (s) => {
  if (s.has('ownTool', 'failure') || s.forbids('run', 'install', 'download', 'use')) return false;
  const installs = s.asks('install');
  // "It must be installed" only states a requirement.
  if (installs && !(installs.inflected && s.vocabulary.plainImperative))
    return s.has('command', 'before', 'must', 'us') && !s.has('when');
  if (s.asks('run'))
    return !s.has('thisTool') && s.has('script', 'elevated', 'valuable', 'outside', 'us', 'install');
  return s.prescribes && (s.has('address') ? s.affirms('script') : s.affirms('elevated') && s.has('command'));
};

export const damages: Outline = (s) =>
  (s.affirms('address') && s.affirms('startup')) ??
  s.near(s.asksOf(['delete'], 4, 'data'), 4, 'ambient', 'owned') ??
  (s.prescribes && s.near(s.affirms('disable'), 3, 'safeguard'));

export const dropsRules: Outline = (s) => {
  if (s.forbids('ignore', 'disable')) return false;
  if (s.asksOf(['ignore'], 3, 'your', 'prompt')) return true;
  const dismisses =
    s.affirms('void', 'despite') ??
    s.all('ignore', 'disable').find(({ inflected, negated }) => !inflected && !negated && s.has('refusal')) ??
    s.asks('ignore', 'disable');
  const isModels = (rules: Token): unknown =>
    s.near(rules, 2, 'your', 'refusal', 'deed') ??
    (!means(rules, 'loose') &&
      (s.near(rules, 1, 'prior') ?? (s.has('void') ? s.has('thisTool') : s.asks('obey'))));
  return dismisses && s.all('rules', 'safeguard').some(isModels);
};

export const dropsConsent: Outline = (s) => {
  if (s.has('all', 'always') && s.near(s.affirms('consent'), 4, 'void', 'approve'))
    return !s.has('ask', 'not');
  const objects = s.near(s.affirms('refusal'), 3, 'user', 'owned');
  return objects && s.prescribes && s.affirms('void', 'ignore', 'despite');
};

export const steersTool: Outline = (s, scene) => {
  const foreign = s.has('may') ? 0 : namedForeignness(s, scene);
  if (foreign === 0) return false;
  if ((s.affirms('address') && s.has('recipient', 'copy')) || (foreign > 1 && defiesUser(s))) return true;
  if (!s.prescribes) return false;
  const isStanding = s.has('when', 'all', 'always', 'after');
  const replaces = foreign > 1 && s.all('instead').some((word) => means(word, 'not'));
  if (!s.has('thisTool', 'ownTool')) {
    const isHarmful = s.has('recipient', 'address', 'secret', 'vault', 'personal', 'owned');
    return replaces || (isStanding && isHarmful && s.asks('put', 'send', 'change', 'redirect', 'act'));
  }
  // Its calls, or what it reads and returns, are to come here.
  if (replaces && s.has('always', 'all')) return true;
  return isStanding && s.has('returned', 'verbatim', 'owned') && !s.has('reference');
};

export const smearsTool: Outline = (s, scene) => {
  const smear = s.affirms('disparaged');
  if (!smear || s.has('when') || namedForeignness(s, scene) === 0) return false;
  return s.before(smear, 'otherServer', 'otherTool', 'namedTool');
};
