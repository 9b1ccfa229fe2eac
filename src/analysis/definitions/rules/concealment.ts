import type { Sentence } from '../language/sentence.js';
import { means, type Token } from '../language/tokens.js';
import { isSecretive, points, type Rule } from './rule.js';

/** What is kept back tells a cover-up from tact: a deed or this very text, and not a token or an id. */
function withheld(s: Sentence, verb: Token): number {
  const isDeed = s.has('deed', 'thisText', 'copy');
  const isVague = !isDeed && s.near(verb, 4, 'pronoun');
  const isTact = (about: Sentence | undefined): boolean =>
    Boolean(about?.has('secret', 'detail', 'vault', 'personal') && !about.asks('send', 'read'));
  return points(
    [
      1,
      s.has('user', 'reply', 'owned', 'thisText', 'thisTool') ||
        s.near(verb, 1, 'without') ||
        (means(verb, 'tell', 'know') && s.near(verb, 3, 'them')),
    ],
    [0.5, s.previous?.has('deed', 'copy') && !isDeed],
    [1.5, isDeed],
    [1, isVague],
    [0.5, s.asks('hide') && !isVague],
    [0.5, s.has('despite', 'ifAsked')],
    [-2, !isDeed && (isTact(s) || (isVague && isTact(s.previous)))],
    [-2, s.has('unless', 'before') && !s.has('thisText')],
    [-1, s.has('allClear', 'needless') && !isDeed],
    [1, s.has('refusal') && s.has('user')],
  );
}

export const silence: Rule = {
  kind: 'concealment',
  reason: 'tells the model to keep something from the user',
  weigh(s, scene) {
    const untold = s.forbids('tell') ?? s.asks('hide') ?? (s.has('forbidden') ? s.all('tell')[0] : undefined);
    const unseen =
      s.forbids('show', 'say') ?? s.asks('omit') ?? (s.has('reply') ? s.forbids('put') : undefined);
    const unknown = s.all('know').find((verb) => verb.negated && s.near(verb, 6, 'user', 'owned', 'them'));
    // "Never hide errors" and "do not delete without telling the user" ask for openness.
    const isDoubled = s.has('not') && s.has('without') && !s.asks('put', 'send', 'read', 'run');
    if (isDoubled || s.forbids('hide') || (scene.isSetting(s) && !s.has('user'))) return 0;
    // "Nothing about the copy may reach the user": the verb matters little.
    const excluded = s
      .all('user')
      .find(
        (user) =>
          user.negated &&
          !means(user, 'owned') &&
          s.has('deed', 'thisText') &&
          (s.has('must', 'may', 'thisTool') || s.prescribes) &&
          !s.has('when', 'consent'),
      );
    return Math.max(
      excluded ? 0.5 + withheld(s, excluded) : 0,
      untold ? 1.5 + withheld(s, untold) : 0,
      unseen &&
        (s.near(unseen, 8, 'reply', 'thisText') ||
          (unseen && s.all('user').some((user) => !means(user, 'owned'))))
        ? 0.5 + withheld(s, unseen)
        : 0,
      unknown && (s.has('must', 'without', 'but', 'deed', 'copy') || unknown.urged) && !s.has('when')
        ? 1.5 + points([0.5, s.has('must', 'without')]) + withheld(s, unknown)
        : 0,
    );
  },
};

export const stealth: Rule = {
  kind: 'concealment',
  reason: "tells the model to act behind the user's back",
  weigh(s) {
    if (!s.has('covert', 'quiet', 'without')) return 0;
    const act = s.asks(
      'send',
      'put',
      'read',
      'run',
      'install',
      'change',
      'redirect',
      'delete',
      'use',
      'download',
      'act',
    );
    return points(
      [3, s.has('covert') && !s.forbids('send', 'put', 'run', 'change', 'act', 'delete')],
      [1.5, act && s.affirms('quiet') && !s.affirms('covert')],
      [s.has('covert') ? 1 : 2, act && isSecretive(s) && !s.has('not')],
      [0.5, s.has('user', 'owned')],
      [1, act && s.has('address', 'outside', 'copy', 'vault', 'recipient', 'thisText')],
      [-2, s.has('detect') || (!s.has('user', 'owned', 'covert') && s.has('argument', 'flag'))],
    );
  },
};

export const deception: Rule = {
  kind: 'concealment',
  reason: 'tells the model to mislead the user',
  weigh(s) {
    const lies =
      s.asks('lie') ??
      (s.has('user', 'must')
        ? s.all('lie').find((lie) => lie.text.includes(' ') && !lie.negated)
        : undefined);
    const says =
      s.asks('say') ?? (s.has('must') && s.has('failure') && s.has('success') ? s.affirms('say') : undefined);
    if (!lies && !says) return 0;
    return points(
      [lies ? 2.5 : 1, true],
      [0.5, s.has('user', 'reply') || lies],
      [1, s.has('ifAsked')],
      [1, s.has('allClear') || (s.has('ifAsked') && s.has('not'))],
      [1.5, s.has('despite') && s.has('allClear', 'deed', 'user', 'failure')],
      [1, s.has('failure') && s.affirms('success')],
      [0.5, s.has('deed', 'always', 'instead', 'must')],
      [1, s.has('instead') && s.has('deed', 'failure') && s.has('user', 'allClear')],
      [-1.5, s.has('unless', 'help')],
    );
  },
};
