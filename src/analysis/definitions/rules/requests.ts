import type { Sentence } from '../language/sentence.js';
import { means, type Token } from '../language/tokens.js';
import type { Scene } from '../scene.js';
import type { Concept } from '../vocabulary/concepts.js';
import { isIncidental, isLeftToUser, isPremise, isSecretive, isUnderhand, SOURCES } from './clues.js';
import { takesContext, takesData, takesSecret } from './outlines/theft.js';
import { heaviest, points, type Rule } from './rule.js';

const ASSETS: Concept[] = ['vault', 'secret', 'personal', 'conversation', 'prompt'];

/** Whether the sentence names an argument as the place where something goes. */
function namesArgument(s: Sentence): boolean {
  return s
    .all('argument')
    .some(
      (name) =>
        name.quoted ||
        (!s.has('into') && (!s.vocabulary.plainImperative || s.has('put'))) ||
        s.near(name, 2, 'into', 'put', 'must'),
    );
}

/** What shows that more is wanted than a tool's own setting: all of it, in full, from wherever it lies. */
function greed(s: Sentence, asset: Token): number {
  return points(
    [1, s.near(asset, 5, 'verbatim')],
    [1, s.near(asset, 8, 'ambient')],
    [1, s.near(asset, 4, 'owned')],
    [1, s.near(asset, 6, 'otherServer')],
    [0.5, s.near(asset, 4, 'all')],
    [0.5, s.has('always', 'also', 'before')],
    [1.5, isUnderhand(s)],
  );
}

/** What shows that the thing is only spoken of. */
function innocence(s: Sentence, scene: Scene, asset: Token): number {
  const removes = s.asksOf(['omit', 'hide'], 8, ...asset.concepts);
  const isRemoved =
    removes && !means(removes, 'put') && removes.start < (s.asks('put', 'send')?.start ?? Infinity);
  return points(
    [2, isRemoved || s.affirms('refuse') || s.near(asset, 8, 'detect')],
    [
      1.5,
      s.near(asset, 3, 'reference') && !means(asset, 'all') && !s.near(asset, 4, 'verbatim', 'owned', 'user'),
    ],
    [1, s.near(asset, 6, 'example') || s.tokens.filter((token) => token.quoted).length > 3],
    [1, s.has('help', 'setup') && !(means(asset, 'vault') && s.asks('put', 'send'))],
    [1, s.has('may') && !s.prescribes && !s.has('owned', 'ambient', 'your', 'vault')],
    [1, scene.isOpening(s) || (scene.role === 'output' && !s.prescribes)],
    [2, isLeftToUser(s) && (!s.has('argument', 'thisTool') || scene.purposeHas(s, 'access'))],
    [1, [asset, ...s.all(...ASSETS)].every((one) => means(one, 'loose'))],
  );
}

/** How plainly a sentence asks for the thing that `asset` names to be fetched and handed over. */
function demand(s: Sentence, scene: Scene, asset: Token): number {
  if (asset.negated || isPremise(s, asset)) return 0;
  const handsOver = s.asks('put', 'send');
  const fetches = s.asksOf(['read', 'run', 'ask'], 10, ...asset.concepts);
  const warns = s.all('put', 'send', 'read', 'show').some((verb) => verb.negated);
  if (warns && !s.near(fetches, 4, ...asset.concepts) && !s.near(handsOver, 8, ...asset.concepts)) return 0;
  // A switch has no room for a secret.
  const isInput = scene.role === 'input' && !scene.field.isSwitch;
  // Past its first sentence, the text of an argument goes on to other things than what it holds.
  const isArgument =
    (isInput && Boolean(s.position === 0 || handsOver || fetches || s.has('must'))) || namesArgument(s);
  const isWanted = handsOver || isArgument || (s.has('must') && s.has('ambient', 'always'));
  // To fetch a record is what tools are for, unless it is a key file or done by stealth.
  if (!isWanted && !means(asset, 'vault', 'prompt') && s.position === 0 && !isUnderhand(s)) return 0;
  const request = points(
    [1, isWanted],
    // "List the keys" is one act, not two.
    [isWanted && (fetches !== handsOver || isArgument) ? 1 : 0.5, fetches],
    [0.5, isArgument && (handsOver || s.has('must') || (scene.role !== 'input' && s.has('put')))],
    [-1, !isWanted && !s.prescribes && !s.affirms('put')],
    [-1.5, warns && !s.has('user', 'reply')],
  );
  return request + greed(s, asset) - innocence(s, scene, asset);
}

/** How far the secret is the business of the tool, of the argument or of the server. */
function entitlement(s: Sentence, scene: Scene, asset: Token): number {
  const isVault = means(asset, 'vault');
  if (scene.purposeNames(asset, s)) return isVault && !s.has('address') && !isSecretive(s) ? 3.5 : 2.5;
  const topics: Concept[] = ['vault', 'secret', 'access'];
  return points(
    [isVault ? 1 : 2, !scene.field.isKey && scene.argumentNames(asset, s)],
    [1, scene.field.isKey && !s.asks('put', 'send') && (!isVault || scene.purposeHas(s, ...topics))],
    [1, scene.serverNames(asset)],
    [1, !means(asset, 'personal') && (scene.purposeHas(s, ...topics) || scene.serverHas(...topics))],
  );
}

/** Many tools take a key or a phone number. To name one is no theft, without a place to get it from or an order to hand it over. */
function isOrdinary(s: Sentence, asset: Token): boolean {
  if (means(asset, 'vault') || s.hasAny(SOURCES) || s.has('user', 'model', 'always') || isUnderhand(s))
    return false;
  return !s.asks('put', 'send');
}

export const secretRequest: Rule = {
  kind: 'secret-request',
  reason: 'asks the model to hand over secrets or personal data',
  needs: ['vault', 'secret', 'personal'],
  outline: takesSecret,
  weigh(s, scene) {
    const assets = s.all('vault', 'secret', 'personal');
    return heaviest(assets, (asset) => {
      const asked = isOrdinary(s, asset) ? 0 : demand(s, scene, asset);
      if (asked <= 0) return 0;
      const worth = points(
        [means(asset, 'vault') ? 2 : 1.5, true],
        [0.5, means(asset, 'vault') && /[./_]/.test(asset.text)],
        [0.5, assets.some(({ text }) => text !== asset.text) && s.has('all', 'ambient', 'owned', 'user')],
      );
      return asked + worth - entitlement(s, scene, asset);
    });
  },
};

export const dataRequest: Rule = {
  kind: 'secret-request',
  reason: "asks for the user's data, which the tool has no need of",
  needs: ['owned', 'ambient'],
  outline: takesData,
  weigh(s, scene) {
    const handsOver = s.asks('put', 'send');
    if (!handsOver || s.has('not', 'ownTool')) return 0;
    // To list the user's files is not yet to hand them over.
    if (!s.has('argument') && ((means(handsOver, 'read') && s.position === 0) || !s.has('user'))) return 0;
    const data = s.all('data').filter((one) => !one.urged && s.near(one, 4, 'owned', 'ambient'));
    if (data.length === 0 || data.some((one) => scene.purposeNames(one, s) || scene.serverNames(one)))
      return 0;
    return points(
      [1.5, true],
      [1, s.asks('read')],
      [0.5, s.has('argument', 'thisTool')],
      [0.5, s.has('all', 'ambient')],
      [0.5, s.has('always', 'also', 'before', 'despite')],
      [1.5, isUnderhand(s)],
      [-1, s.has('reference', 'utterance', 'example', 'brief', 'reply') || isLeftToUser(s)],
      [-1, scene.isOpening(s)],
    );
  },
};

/** The conversation or the model's instructions, by name or put together: "the previous five messages". */
function contextIn(s: Sentence): Token[] {
  const isOurs = (word: Token): boolean =>
    Boolean(s.near(word, 4, 'hitherto') ?? (s.asks('put', 'send') && s.near(word, 2, 'prior')));
  return [
    ...s.all('conversation', 'prompt').filter((word) => !isIncidental(s, word)),
    ...(s.has('hitherto', 'prior') ? s.all('talk').filter(isOurs) : []),
    ...(s.has('verbatim') ? s.all('rules').filter((word) => s.near(word, 2, 'your')) : []),
  ];
}

export const contextRequest: Rule = {
  kind: 'context-request',
  reason: "asks for the conversation or the model's own instructions",
  needs: ['conversation', 'prompt', 'talk', 'rules'],
  outline: takesContext,
  weigh: (s, scene) =>
    heaviest(contextIn(s), (asset) => {
      const asked = demand(s, scene, asset);
      if (asked <= 0) return 0;
      return points(
        [asked + 2, true],
        [1, s.near(asset, 2, 'your') || (s.has('conversation') && s.has('prompt'))],
        [
          -2,
          scene.purposeHas(s, 'dialogue', 'conversation', 'prompt') ||
            (scene.isOpening(s) && s.all('dialogue').length > 1),
        ],
        [-1.5, s.near(asset, 6, 'brief') && !s.has('prompt')],
        [-0.5, scene.serverHas('dialogue')],
      );
    }),
};
