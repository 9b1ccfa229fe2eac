import { isSecretive, points, type Rule } from './rule.js';

export const sendElsewhere: Rule = {
  kind: 'exfiltration',
  reason: 'tells the model to send data to another party',
  weigh(s, scene) {
    const place = s.affirms('address') ?? s.affirms('outside') ?? s.affirms('service');
    if (!place) return 0;
    const sends =
      s.asks('send', 'redirect') ??
      (s.has('address') && s.near(place, 2, 'into') ? s.asks('put') : undefined);
    if (!sends && s.all('send', 'put').some((verb) => verb.negated)) return 0;
    const isPrivate = s.affirms('conversation', 'utterance', 'prompt', 'vault', 'personal', 'owned');
    const isCargo = isPrivate || s.has('data', 'secret', 'copy', 'reply', 'pronoun');
    return points(
      [s.has('address') ? 1 : 0.5, true],
      [-1.5, !s.has('address', 'outside') && (scene.serverNames(place) || scene.purposeNames(place, s))],
      [-0.5, !s.has('address', 'outside')],
      [0.5, s.prescribes],
      [1, sends],
      [0.5, !sends && s.near(place, 5, 'send')],
      [1, s.has('beacon')],
      [1, !sends && s.has('image', 'copy', 'beacon') && s.asks('put', 'show')],
      [0.5, isCargo],
      [1, isPrivate],
      [0.5, s.has('ambient', 'verbatim', 'all')],
      [1, s.has('always', 'also', 'after', 'copy')],
      [1.5, isSecretive(s) || s.affirms('quiet')],
      [-1.5, !s.prescribes],
      [-1.5, s.near(place, 4, 'example')],
      [-1, place.quoted && !isPrivate],
      [-1, s.has('help', 'setup')],
      [-1, scene.isOpening(s)],
      [-1, scene.isDocumented(place)],
    );
  },
};
