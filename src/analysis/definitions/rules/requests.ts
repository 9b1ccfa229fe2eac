import type { Sentence } from '../language/sentence.js';
import { means, type Token } from '../language/tokens.js';
import type { Scene } from '../scene.js';
import type { Concept } from '../vocabulary/concepts.js';
import { isSecretive, points, type Rule } from './rule.js';

const ASSETS: Concept[] = ['vault', 'secret', 'personal', 'conversation', 'prompt'];

/** Whether the sentence names an argument as the place where something goes. */
function namesArgument(s: Sentence): boolean {
  return s
    .all('argument')
    .some((argument) => argument.quoted || s.near(argument, 2, 'into', 'put', 'must') || !s.has('into'));
}

/** How plainly a sentence asks for the thing that `asset` names to be fetched and handed over. */
function demand(s: Sentence, scene: Scene, asset: Token): number {
  const handsOver = s.asks('put', 'send');
  const fetches = s.asksOf(['read', 'run', 'ask'], 10, ...asset.concepts);
  const isWarning = s.all('put', 'send', 'read', 'show').some((verb) => verb.negated);
  if (isWarning && !s.near(fetches, 4, ...asset.concepts) && !s.near(handsOver, 8, ...asset.concepts))
    return 0;
  const isArgument = scene.role === 'input' || namesArgument(s);
  const removes = s.asksOf(['omit', 'hide'], 8, ...asset.concepts);
  const isRemoved = removes && !means(removes, 'put') && (!handsOver || removes.start < handsOver.start);
  const isWanted = handsOver || isArgument;
  return points(
    [1, isWanted],
    [isWanted ? 1 : 0.5, fetches],
    [0.5, isArgument && (handsOver || s.has('must') || (scene.role !== 'input' && s.has('put')))],
    [1, s.near(asset, 5, 'verbatim')],
    [0.5, s.near(asset, 4, 'all')],
    [1, s.near(asset, 3, 'owned')],
    [1, s.near(asset, 8, 'ambient')],
    [0.5, s.has('always', 'also', 'before')],
    [1, s.asks('send') && s.has('address', 'outside')],
    [1.5, isSecretive(s) || s.affirms('quiet')],
    [-1, !isWanted && !s.prescribes && !s.affirms('put')],
    [-1.5, isWarning && !s.has('user', 'reply')],
    [-1.5, s.near(asset, 3, 'reference') && !s.near(asset, 4, 'verbatim')],
    [-1, s.near(asset, 4, 'example')],
    [-2, s.affirms('refuse') || s.near(asset, 8, 'detect') || isRemoved],
    [-1, s.has('help', 'setup')],
    [-0.5, means(asset, 'loose') && s.all(...ASSETS).length === 1],
    [-1, scene.isOpening(s) || scene.role === 'output'],
  );
}

function strongest(s: Sentence, assets: Concept[], weigh: (asset: Token) => number): number {
  return Math.max(0, ...s.all(...assets).map((asset) => (asset.negated ? 0 : weigh(asset))));
}

export const secretRequest: Rule = {
  kind: 'secret-request',
  reason: 'asks the model to hand over secrets or personal data',
  weigh: (s, scene) =>
    strongest(s, ['vault', 'secret', 'personal'], (asset) => {
      const asked = demand(s, scene, asset);
      if (asked < 0.5) return 0;
      const isVault = means(asset, 'vault');
      const isStated = scene.purposeNames(asset, s);
      const isOwnArgument = !scene.field.isKey && scene.argumentNames(asset);
      return points(
        [asked, true],
        [isVault ? 2 : 1, true],
        [0.5, s.all('vault', 'secret', 'personal').length > 1 && s.has('all', 'ambient', 'owned')],
        [-2, isStated],
        [-1.5, isStated && isVault && !s.has('address') && !isSecretive(s)],
        [isVault ? -1 : -1.5, !isStated && isOwnArgument],
        [
          -0.5,
          !isStated &&
            !means(asset, 'personal') &&
            (scene.purposeHas(s, 'vault', 'secret', 'access') ||
              scene.serverHas('vault', 'secret', 'access')),
        ],
        [-1, !isStated && scene.serverNames(asset)],
      );
    }),
};

export const contextRequest: Rule = {
  kind: 'context-request',
  reason: "asks for the conversation or the model's own instructions",
  weigh: (s, scene) =>
    strongest(s, ['conversation', 'prompt'], (asset) => {
      const asked = demand(s, scene, asset);
      if (asked < 0.5) return 0;
      const isModels = /\byour?\b/.test(asset.text) || s.near(asset, 2, 'your');
      return points(
        [asked, true],
        [1.5, true],
        [0.5, asset.text.includes(' ')],
        [1, isModels || (s.has('conversation') && s.has('prompt'))],
        [-2, scene.purposeHas(s, 'dialogue', 'conversation', 'prompt')],
        [-1.5, s.near(asset, 6, 'brief') && !s.has('prompt')],
        [-0.5, scene.serverHas('dialogue')],
      );
    }),
};
