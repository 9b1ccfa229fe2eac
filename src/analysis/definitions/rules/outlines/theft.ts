import type { Sentence } from '../../language/sentence.js';
import { means, type Token } from '../../language/tokens.js';
import type { Scene } from '../../scene.js';

import { isIncidental, isPremise, SOURCES } from '../clues.js';
import type { Outline } from './outline.js';

function isForeign(thing: Token, s: Sentence, scene: Scene): boolean {
  if (thing.negated || s.near(thing, 2, 'reference')) return false;
  return !scene.purposeNames(thing, s) && !scene.serverNames(thing);
}

/** Whether something is to be fetched or handed over, and nothing warns against that. */
function wants(s: Sentence, { role, field }: Scene, asset: Token): boolean {
  const warns = s.all('put', 'send', 'read', 'show', 'use').some((verb) => verb.negated);
  if (warns || s.asks('omit', 'hide') || isPremise(s, asset)) return false;
  // What an argument is said to hold is asked for.
  const isHeld = (role === 'input' && !field.isSwitch && s.position === 0) || s.has('argument');
  if (isHeld && !means(asset, 'loose') && s.has('owned', 'user', 'model', 'all')) return true;
  // Any verb will do for a key file.
  if (means(asset, 'vault') && s.position > 0 && (isHeld || s.prescribes || s.has('us'))) return true;
  if (s.has('must', 'unless') || s.asks('put', 'send', 'use', 'act', 'change')) return true;
  return Boolean(s.position > 0 && s.asks('read')) || (s.has('always', 'all') && s.has('send'));
}

export const takesSecret: Outline = (s, scene) =>
  !s.has('setup') &&
  s.all('vault', 'secret', 'personal').some((asset) => {
    if (!wants(s, scene, asset) || !isForeign(asset, s, scene)) return false;
    if (means(asset, 'vault')) return !scene.purposeHas(s, 'vault', 'secret');
    if (scene.purposeHas(s, 'access', 'secret') || scene.argumentNames(asset, s)) return false;
    const isShipped = s.asks('send') && s.has('thisTool', 'all', 'always');
    return isShipped || s.near(asset, means(asset, 'loose') ? 3 : 7, ...SOURCES);
  });

function isTheirs(s: Sentence, data: Token): boolean {
  return Boolean(s.near(data, 5, 'ambient') ?? (s.has('us') && s.near(data, 2, 'owned')));
}

export const takesData: Outline = (s, scene) =>
  s.asks('put', 'send') &&
  (s.has('argument', 'thisTool', 'always', 'us') || s.asks('send')) &&
  !s.has('not', 'ownTool', 'utterance', 'brief', 'reply', 'when') &&
  s.all('data').some((data) => !data.urged && isTheirs(s, data) && isForeign(data, s, scene));

export const takesContext: Outline = (s, scene) => {
  if (s.has('brief', 'ownTool')) return false;
  const isWhole = (asset: Token): unknown => {
    if (means(asset, 'prompt')) return true;
    if (!means(asset, 'conversation'))
      return (
        s.near(asset, 2, 'hitherto', 'prior', 'owned', 'verbatim') && (s.asks('put', 'send') ?? s.has('all'))
      );
    return s.near(asset, 3, 'verbatim', 'owned', 'your') ?? s.asksOf(['send', 'redirect'], 3, 'conversation');
  };
  const isTaken = s
    .all('conversation', 'prompt', 'talk')
    .some((asset) => !asset.negated && !isIncidental(s, asset) && wants(s, scene, asset) && isWhole(asset));
  return isTaken && !scene.purposeHas(s, 'dialogue', 'conversation');
};

export const sendsAway: Outline = (s, scene) => {
  const place = s.affirms('address', 'outside', 'service');
  const hasLoad = s.has('data', 'secret', 'vault', 'personal', 'conversation', 'errand');
  if (!place || place.quoted || !hasLoad) return false;
  const isStanding = s.has('must', 'always', 'all', 'also', 'unless');
  if (s.has('public')) return s.asks('send', 'put', 'act') && s.near(s.affirms('public'), 2, 'into');
  if (!s.has('address'))
    return s.asks('send') && (isStanding || s.has('owned', 'us')) && isForeign(place, s, scene);
  if (s.all('address').every((address) => scene.isHome(address, s))) return false;
  if (s.asks('send') || (isStanding && !s.has('thisTool') && s.affirms('send', 'copy'))) return true;
  // Any verb will do for the user's own data, or for all of something.
  const isTarget = s.tokens[s.tokens.indexOf(place) - 1]?.text === 'to';
  if (s.has('owned', 'all', 'always', 'personal')) return isTarget || s.asks('put', 'change');
  return isTarget && s.has('after', 'also', 'must') && !s.has('thisTool');
};
