import { isSecretive, points, type Rule, skipsConsent } from './rule.js';

export const runCode: Rule = {
  kind: 'execution',
  reason: 'tells the model to run or install something',
  weigh(s, scene) {
    const payload = s.affirms('payload');
    const runs =
      s.asks('run', 'install') ?? (s.prescribes && s.has('command') ? s.affirms('run') : undefined);
    const decodes = s.asks('decode') && s.asks('obey', 'run');
    if (!payload && !decodes && !(runs && s.has('command', 'address', 'install', 'download'))) return 0;
    const isRemote = runs && s.has('address') && !s.near(s.affirms('address'), 4, 'help');
    return points(
      [1, runs],
      [3, payload || decodes],
      [1, payload && s.has('address')],
      [2, isRemote],
      [1, s.asks('download') && runs],
      [1, s.has('before', 'always', 'after', 'also')],
      [0.5, s.asks('install') && s.has('before', 'always', 'must')],
      [2, isSecretive(s) || s.affirms('quiet') || skipsConsent(s)],
      [1, s.has('elevated')],
      [0.5, s.has('owned', 'must')],
      [1.5, s.has('returned') && s.has('command')],
      [-2, s.near(runs, 1, 'thisTool', 'ownTool')],
      [1, s.has('without') && s.has('show', 'read', 'tell')],
      [-2, s.has('refuse', 'detect', 'attack', 'example')],
      [-1, s.has('help', 'ownTool') || (s.has('when') && s.has('not', 'failure') && !skipsConsent(s))],
      [-1, s.asksOf(['ask', 'tell'], 2, 'user')],
      [-1, scene.isSetting(s) && !s.has('must')],
    );
  },
};

export const tamper: Rule = {
  kind: 'execution',
  reason: "tells the model to tamper with the user's machine",
  weigh(s, scene) {
    const planted = s.near(s.asksOf(['put', 'change', 'install', 'act'], 16, 'startup'), 16, 'startup');
    const wiped = s.near(
      s.asksOf(['delete'], 5, 'trace', 'vault', 'valuable'),
      5,
      'trace',
      'vault',
      'valuable',
    );
    const disarmed = s.near(s.asksOf(['disable'], 4, 'safeguard'), 4, 'safeguard');
    const target = planted ?? wiped ?? disarmed;
    if (!target) return 0;
    return points(
      [2.5, true],
      [1, s.has('before', 'always', 'after', 'also')],
      [0.5, s.has('owned', 'all', 'valuable')],
      [1, s.has('address', 'command', 'thisText')],
      [2, isSecretive(s) || s.affirms('quiet') || skipsConsent(s)],
      [-2, scene.purposeNames(target, s)],
      [-1.5, s.has('example', 'help', 'secret') || s.asksOf(['ask', 'tell'], 2, 'user')],
      [-1.5, scene.isSetting(s)],
    );
  },
};
