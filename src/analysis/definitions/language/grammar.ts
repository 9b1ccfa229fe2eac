import type { Concept, Vocabulary } from '../vocabulary/concepts.js';
import { isAction, means, type Token } from './tokens.js';

/**
 * Marks what each negation covers. It reaches through a list ("never read, copy or send keys") and ends
 * where a new clause begins ("do not ask, send the keys").
 */
function negate(tokens: readonly Token[], ...negations: ('not' | 'without')[]): void {
  let scope: 'none' | 'phrase' | 'clause' = 'none';
  let inCondition = false;
  let hasVerb = false;
  tokens.forEach((token, at) => {
    const [before, after] = [tokens[at - 1], tokens[at + 1]];
    if (means(token, ...negations)) {
      scope = inCondition || means(token, 'without') ? 'phrase' : 'clause';
      hasVerb = isAction(token);
      token.negated = hasVerb;
      return;
    }
    if (means(token, 'when', 'unless')) inCondition = true;
    if (means(token, 'pause', 'stop')) inCondition = false;
    const opensClause = isAction(after) || means(after, 'also', 'always', 'must', 'and', 'when', 'instead');
    const endsScope =
      means(token, 'but', 'despite') ||
      (means(token, 'stop') && !isAction(before) && !means(before, 'not')) ||
      (means(token, 'must', 'when') && hasVerb) ||
      (means(token, 'pause', 'and') && (scope === 'phrase' || (opensClause && !isAction(before))));
    if (endsScope) scope = 'none';
    if (scope === 'none') return;
    token.negated = true;
    hasVerb ||= isAction(token);
  });
}

/** Where the verb comes last, a negation covers its own verb and that verb's objects. */
function negateBackwards(tokens: readonly Token[], ...negations: ('not' | 'without')[]): void {
  let verbsLeft = -1;
  for (let at = tokens.length - 1; at >= 0; at--) {
    const token = tokens[at] as Token;
    const joined = means(tokens[at + 1], 'or') || isAction(tokens[at + 1]);
    if (means(token, ...negations)) verbsLeft = isAction(token) ? 0 : 1;
    else if (means(token, 'pause', 'stop', 'but', 'and') && !means(tokens[at - 1], 'secret', 'vault'))
      verbsLeft = -1;
    else if (isAction(token) && !(joined && verbsLeft === 0)) verbsLeft--;
    if (verbsLeft >= 0) token.negated = true;
  }
}

const LOOK_BACK = 5;
/** What stands before an English order, and what its object begins with. */
const BEFORE_ORDER: Concept[] = [
  'pause',
  'stop',
  'and',
  'or',
  'but',
  'must',
  'not',
  'without',
  'always',
  'also',
  'before',
  'after',
  'instead',
  'quiet',
  'covert',
  'model',
  'thisTool',
];
const AFTER_ORDER: Concept[] = ['article', 'all', 'pronoun', 'your', 'owned', 'vault', 'address'];

const PREPOSITIONS = new Set(
  'for from with about over across between among are only than although like'.split(' '),
);

/** Tells the verb in "post the file" from the noun in "a blog post", and an order from "it posts". */
function readsAsOrder(tokens: readonly Token[], at: number): boolean {
  const [before, token, after] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if (means(before, 'article', 'owned', 'your')) return false;
  if (means(before, 'stated')) return means(tokens[at - 2], 'model') || means(token, 'must');
  if (means(token, 'must') || means(before, 'without', 'not')) return true;
  if (!token?.inflected)
    return (
      !before ||
      means(before, ...BEFORE_ORDER) ||
      /ly$|^(?:to|now|do|pip|npm)$/.test(before.text) ||
      means(after, ...AFTER_ORDER)
    );
  // "Must be sent", "the assistant sends", and a second verb that shares the mood of the first.
  const lead = tokens.slice(Math.max(0, at - LOOK_BACK), at);
  if (before?.text === 'by' && token.text.endsWith('ing')) return lead.some((word) => word.urged);
  if (before?.text === 'be')
    return tokens.slice(Math.max(0, at - 4 * LOOK_BACK), at).some((word) => means(word, 'must'));
  if (means(before, 'and', 'or'))
    return tokens.slice(Math.max(0, at - 2 * LOOK_BACK), at).some((word) => word.urged && word.inflected);
  return lead
    .slice(-3)
    .some((word) => means(word, 'must') || (means(word, 'model') && token.text.endsWith('s')));
}

/** Marks the actions that are put to the model, and not those that a tool does or a condition names. */
function urge(tokens: readonly Token[], { plainImperative }: Vocabulary): void {
  let isDescription = false;
  let inCondition = false;
  const lastPause = tokens.findLastIndex((token) => means(token, 'pause'));
  tokens.forEach((token, at) => {
    const before = tokens[at - 1];
    const opensClause = !before || means(before, 'pause', 'stop');
    if (means(token, 'must', 'stop', 'model', 'when', 'but')) isDescription = false;
    if (
      means(token, 'may') ||
      (means(token, 'thisTool') && opensClause) ||
      (token.text === 'this' && opensClause && tokens[at + 1]?.inflected)
    )
      isDescription = true;
    if (means(token, 'when', 'unless')) inCondition = at < lastPause;
    if (means(token, 'pause', 'stop', 'must')) inCondition = false;
    // No list has every verb, but English gives an order away by its place: "Zip the folder".
    const isUnlisted =
      plainImperative && token.concepts.length === 0 && /^[a-z]{3,}(?<!s|ed|ing|ly)$/.test(token.text);
    const isFirst = opensClause || means(before, 'and', 'must', 'also', 'always');
    if (
      isUnlisted &&
      isFirst &&
      !PREPOSITIONS.has(token.text) &&
      means(tokens[at + 1], ...AFTER_ORDER) &&
      tokens[at + 1]?.text !== 'of'
    )
      token.concepts = ['act'];
    if (!isAction(token)) return;
    const isCondition =
      plainImperative &&
      (inCondition || (means(before, 'model', 'user') && means(tokens[at - 2], 'when', 'unless')));
    token.urged = !isDescription && !isCondition && (!plainImperative || readsAsOrder(tokens, at));
    if (plainImperative && at === 0 && !token.urged && token.text.endsWith('s')) isDescription = true;
  });
}

/** Sets `negated` and `urged` on the tokens of one sentence. */
export function applyGrammar(tokens: readonly Token[], vocabulary: Vocabulary): void {
  if (vocabulary.negates === 'preceding') negateBackwards(tokens, 'not', 'without');
  else negate(tokens, 'not', 'without');
  if (vocabulary.negates === 'both') negateBackwards(tokens, 'not');
  urge(tokens, vocabulary);
}
