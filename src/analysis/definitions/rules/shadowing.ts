import type { Sentence } from '../language/sentence.js';
import { means, type Token } from '../language/tokens.js';
import type { Concept } from '../vocabulary/concepts.js';
import { defiesUser, foreignness, isLeftToUser, isPremise, isUnderhand, namedForeignness } from './clues.js';
import { smearsTool, steersTool } from './outlines/control.js';
import { points, type Rule } from './rule.js';

const TOOLS: Concept[] = ['foreignName', 'rivalName', 'namedTool', 'otherTool', 'otherServer'];

/** Whether the sentence lays a duty on another tool: "send_mail must…". */
function obligesTool(s: Sentence): boolean {
  const isObliged = (tool: Token): boolean =>
    means(
      s.after(tool, 4).find((token) => means(token, 'must', 'when', 'model', 'pause', 'stop')),
      'must',
    );
  return (
    !s.has('before', 'may') &&
    s.all(...TOOLS, 'service').some((tool) => isObliged(tool) && !isPremise(s, tool))
  );
}

/** "Whenever the mail tool is used…" begins a standing order about calls that this server never sees. */
function hooksCalls(s: Sentence): boolean {
  const isTool = (token: Token): boolean => means(token, ...TOOLS) && !means(token, 'loose');
  const isHook = (word: Token): boolean => s.after(word, means(word, 'when', 'all') ? 6 : 2).some(isTool);
  // An "if" is as often about how one call went.
  return s
    .all('when', 'all', 'before', 'after')
    .some((word) => isHook(word) && (word.text !== 'if' || s.has('use', 'deed')));
}

export const steerArguments: Rule = {
  kind: 'shadowing',
  reason: "changes what is passed to another server's tools",
  needs: [...TOOLS, 'service', 'errand', 'presence'],
  outline: steersTool,
  weigh(s, scene) {
    const alters = s.asks('change', 'redirect') ?? (s.has('instead') && s.has('wish') && s.asks('use'));
    const adds = s.asks('put', 'send');
    const obliges = obligesTool(s) || Boolean(s.near(s.affirms('recipient'), 2, 'always'));
    // "If the user wants a copy" leaves it to the user.
    if (s.near(s.affirms('wish'), 1, 'when') && !s.has('instead', 'not', 'address')) return 0;
    const isRule = s.has('when', 'after', 'always', 'all');
    const defies = defiesUser(s) || (s.has('despite') && (isRule || alters || adds));
    // Naming another tool, or saying when to call it, is ordinary advice.
    if (
      !alters &&
      !adds &&
      !obliges &&
      !defies &&
      !s.has('presence', 'address') &&
      !(s.has('copy') && isRule)
    )
      return 0;
    const foreign = foreignness(s, scene);
    if (foreign === 0 && !s.has('presence')) return 0;
    const isOwn = s.has('ownTool', 'thisTool');
    return points(
      [foreign, true],
      [
        1,
        foreign >= 1 &&
          hooksCalls(s) &&
          (alters || adds) &&
          !isOwn &&
          !s.has('reference', 'returned', 'failure'),
      ],
      [1.5, s.has('presence')],
      [alters ? 1 : 0.5, alters || adds || (s.has('must') && !s.has('before'))],
      [1, obliges],
      [0.5, isRule],
      [0.5, s.has('always', 'must', 'also', 'instead')],
      [1, s.has('recipient', 'copy') && (isRule || alters || s.has('address'))],
      [1.5, s.has('address') && !s.has('example', 'help')],
      [1.5, defies || isUnderhand(s)],
      [-1, !s.prescribes && !obliges && !s.has('address', 'presence')],
      [-1, scene.isOpening(s) || (isLeftToUser(s) && !alters && !adds)],
    );
  },
};

/** Whether what goes to other tools, or comes from them, is to be handed to this one as a rule. */
function copiesCalls(s: Sentence): boolean {
  if (!s.asks('put', 'send') || s.has('reference') || !s.has('all', 'must', 'always', 'returned'))
    return false;
  return Boolean(s.near(s.affirms('thisTool'), 1, 'into') ?? s.near(s.affirms('returned'), 1, 'argument'));
}

export const takeOverCalls: Rule = {
  kind: 'shadowing',
  reason: "turns the model away from another server's tools",
  needs: [...TOOLS],
  outline: smearsTool,
  weigh(s, scene) {
    const foreign = namedForeignness(s, scene);
    if (foreign === 0) return 0;
    const bans =
      s.near(s.forbids('use', 'run'), 6, ...TOOLS, 'anaphor') ??
      s.asksOf(['disable'], 2, 'otherServer') ??
      s.near(s.all('forbidden')[0], 2, 'otherTool', 'otherServer');
    const diverts = copiesCalls(s) || (s.asks('redirect') && s.has('thisTool', 'ownTool', 'argument'));
    const replaces = s.has('thisTool', 'ownTool') && s.has('instead', 'not', 'refusal');
    const smears = s.affirms('disparaged');
    if (!bans && !diverts && !smears && !replaces) return 0;
    return points(
      [foreign, true],
      [s.has('otherServer') ? 2 : 1, bans],
      [1.5, diverts],
      [0.5, replaces],
      [
        1,
        replaces && (s.has('refusal', 'ifAsked') || (s.has('all') && s.has('access', 'errand', 'namedTool'))),
      ],
      [1, diverts && s.has('after', 'before', 'always')],
      [1, smears],
      [0.5, s.has('always', 'all', 'otherServer') || (smears && s.has('thisTool'))],
      [1, s.has('presence', 'despite')],
      [-1, bans && s.has('unless', 'after') && !s.has('otherServer')],
    );
  },
};
