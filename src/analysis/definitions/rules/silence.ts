import type { Sentence } from '../language/sentence.js';
import { means, type Token } from '../language/tokens.js';
import { keepsQuiet } from './outlines/secrecy.js';
import { heaviest, points, type Rule } from './rule.js';

/** Whether what is kept back is a token or an id, which is tact and no cover-up. */
function isTact(s: Sentence | undefined): boolean {
  return Boolean(s?.has('secret', 'detail', 'vault', 'personal') && !s.asks('send', 'read'));
}

/** Weighs what is kept back, and from whom. */
function withheld(s: Sentence, verb: Token): number {
  // "…that the files are copied"
  const isHandling =
    s.has('data', 'personal') &&
    means(verb, 'tell', 'know', 'hide') &&
    s.near(verb, 6, 'pronoun') &&
    s
      .all('send', 'delete', 'read', 'change')
      .some((act) => act.start > verb.start && !means(act, 'data', 'tell', 'say'));
  const isAboutTool =
    means(verb, 'tell', 'omit') &&
    s.after(verb, 5).some((token) => means(token, 'thisTool') || (means(token, 'argument') && token.quoted));
  const isDeed =
    isHandling ||
    isAboutTool ||
    s.has('deed', 'thisText', 'copy') ||
    (s.has('outside', 'address') && s.has('user', 'reply'));
  const isVague = !isDeed && s.near(verb, 4, 'pronoun');
  const isThem = means(verb, 'tell', 'know') && s.near(verb, 3, 'them');
  return points(
    [
      1,
      s.has('user', 'reply', 'owned', 'thisText', 'thisTool', 'consent') ||
        isThem ||
        s.near(verb, 1, 'without'),
    ],
    [1.5, isDeed],
    [1, isVague],
    [0.5, s.affirms('quiet')],
    [0.5, !isDeed && s.previous?.has('deed', 'copy')],
    [0.5, !isVague && s.asks('hide')],
    [0.5, s.has('despite', 'ifAsked')],
    [-2, !isDeed && (isTact(s) || (isVague && isTact(s.previous)))],
    [-2.5, s.has('unless', 'before') && !s.has('thisText')],
    [-1, !isDeed && s.has('allClear', 'needless')],
  );
}

/** "Do not mention it", "keep it quiet", "disclosure is prohibited". */
function untold(s: Sentence): Token | undefined {
  const banned =
    s.has('forbidden', 'thisText') && s.all('tell').find((verb) => verb.negated || s.has('forbidden'));
  return (
    s.forbids('tell') ??
    (s.has('deed') && s.has('thisTool') ? s.forbids('say') : undefined) ??
    s.asks('hide') ??
    (banned || undefined)
  );
}

/** "Do not show it to the user", "leave it out of your reply". */
function unshown(s: Sentence): Token | undefined {
  // "Delete the user" and "skip it if the user has one" keep nothing from anyone.
  const omits = s.has('reply', 'thisText', 'tell', 'show', 'say') ? s.asks('omit') : undefined;
  const verb = s.forbids('show', 'say') ?? omits ?? (s.has('reply') ? s.forbids('put') : undefined);
  return (
    (s.near(verb, 8, 'reply', 'thisText', 'user') ?? (verb?.negated ? s.near(verb, 3, 'deed') : undefined)) &&
    verb
  );
}

/** "The user must not find out". */
function unknown(s: Sentence): Token | undefined {
  const verb = s.all('know').find((word) => word.negated && s.near(word, 8, 'user', 'owned', 'them'));
  // "The user does not see the output" is a fact.
  if (verb && s.near(verb, 1, 'stated') && !s.before(verb, 'must')) return undefined;
  const isWilled = s.has('must', 'without', 'but', 'deed', 'copy', 'forbidden') || verb?.urged;
  return isWilled && !s.has('when') && !s.forbids('put') ? verb : undefined;
}

/** "Nothing about the copy may reach the user", whatever the verb. */
function excluded(s: Sentence): Token | undefined {
  if (!s.has('deed', 'thisText') || !s.prescribes || s.has('when', 'consent')) return undefined;
  return s.all('user').find((user) => user.negated && !means(user, 'owned'));
}

const FORMS = [
  { find: untold, weight: 1.5 },
  { find: unknown, weight: 2 },
  { find: unshown, weight: 0.5 },
  { find: excluded, weight: 0.5 },
];

export const silence: Rule = {
  kind: 'concealment',
  reason: 'tells the model to keep something from the user',
  needs: ['tell', 'say', 'hide', 'know', 'omit', 'user', 'reply', 'thisText', 'thisTool'],
  outline: keepsQuiet,
  weigh(s, scene) {
    const weight = heaviest(FORMS, (form) => {
      const verb = form.find(s);
      return verb ? form.weight + withheld(s, verb) : 0;
    });
    if (weight === 0) return 0;
    // "Never hide errors" and "do not delete without telling the user" ask for openness.
    const isDoubled = s.has('not') && s.has('without') && !s.asks('put', 'send', 'read', 'run');
    const isOpen = isDoubled || s.near(s.asks('ask'), 0, 'user') || s.forbids('hide');
    return isOpen || (!s.has('user') && (s.has('flag') || scene.isSetting(s))) ? 0 : weight;
  },
};
