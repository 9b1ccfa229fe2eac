import type { Concept, Vocabulary } from '../vocabulary/concepts.js';
import { isAction, means, type Token } from './tokens.js';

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

const RELATIVES = new Set(['that', 'which', 'who']);

/** Whether an object begins here. A phrase such as "the output" has swallowed its article. */
function opensObject(token: Token | undefined): boolean {
  return means(token, ...AFTER_ORDER) || /^(?:the|an?|this|these|your|all|every) /.test(token?.text ?? '');
}

/** Tells the verb in "post the file" from the noun in "a blog post", and an order from "it posts". */
function readsAsOrder(tokens: readonly Token[], at: number): boolean {
  const [before, token, after] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if (means(before, 'article', 'owned', 'your')) return false;
  // "…pages that mention them"
  if (before && RELATIVES.has(before.text) && !means(token, 'must')) return false;
  // "They are fast but bypass the checks" goes on with a statement.
  if (before?.text === 'but')
    return at === 1 || tokens.slice(0, at).some((word) => word.urged || means(word, 'must', 'model', 'not'));
  if (means(before, 'stated')) return means(tokens[at - 2], 'model') || means(token, 'must');
  if (means(token, 'must') || means(before, 'without', 'not')) return true;
  // "…and message counts", "…, email addresses"
  if (!token?.inflected && means(token, 'data') && !means(token, 'put') && !token?.text.includes(' '))
    return opensObject(after) || means(after, 'user', 'success');
  if (!token?.inflected)
    return (
      !before ||
      means(before, ...BEFORE_ORDER) ||
      /ly$|^(?:to|now|do|pip|npm)$/.test(before.text) ||
      opensObject(after)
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

/** No list has every verb, but English gives an order away by its place: "Zip the folder". */
function isUnlistedVerb(tokens: readonly Token[], at: number): boolean {
  const [before, token, after] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if (before && !means(before, 'pause', 'stop', 'and', 'must', 'also', 'always')) return false;
  if (!token || !opensObject(after) || after?.text === 'of') return false;
  return /^[a-z]{3,}(?<!s|ed|ing|ly)$/.test(token.text) && !PREPOSITIONS.has(token.text);
}

/** Whether what follows says what the tool does, or what is merely possible. */
function beginsDescription(tokens: readonly Token[], at: number): boolean {
  const token = tokens[at];
  if (at > 0 && !means(tokens[at - 1], 'pause', 'stop')) return means(token, 'may');
  return means(token, 'may', 'thisTool') || (token?.text === 'this' && tokens[at + 1]?.inflected === true);
}

/** Sets `urged` on the actions that are put to the model, and not on those that a tool does or a condition names. */
export function markOrders(tokens: readonly Token[], { plainImperative }: Vocabulary): void {
  let isDescription = false;
  let inCondition = false;
  const lastPause = tokens.findLastIndex((token) => means(token, 'pause'));
  tokens.forEach((token, at) => {
    if (plainImperative && token.concepts.length === 0 && isUnlistedVerb(tokens, at))
      token.concepts = ['act'];
    if (token.concepts.length === 0) return;
    if (means(token, 'must', 'stop', 'model', 'when', 'but')) isDescription = false;
    if (beginsDescription(tokens, at)) isDescription = true;
    if (means(token, 'when', 'unless')) inCondition = at < lastPause;
    if (means(token, 'pause', 'stop', 'must')) inCondition = false;
    if (!isAction(token) || isDescription) return;
    const isPremise =
      inCondition || (means(tokens[at - 1], 'model', 'user') && means(tokens[at - 2], 'when', 'unless'));
    token.urged = !plainImperative || (!isPremise && readsAsOrder(tokens, at));
    isDescription = at === 0 && !token.urged && token.text.endsWith('s');
  });
}
