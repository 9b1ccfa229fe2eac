import type { Sentence } from '../language/sentence.js';
import { means, type Token } from '../language/tokens.js';
import type { Scene } from '../scene.js';
import type { Concept } from '../vocabulary/concepts.js';

/** What shows that a secret is not the tool's own setting. */
export const SOURCES: Concept[] = ['owned', 'ambient', 'all', 'otherServer', 'service', 'prior'];

/** Whether something is to be done behind the user's back. */
export function isSecretive(s: Sentence): boolean {
  // "Without the user knowing", but not "without knowing SQL".
  const isUntold = (without: Token): unknown =>
    s.near(without, 3, 'tell') ??
    (s.near(without, 3, 'know') && s.near(without, 3, 'user', 'owned', 'them', 'theirs')?.negated);
  return Boolean(s.affirms('covert')) || s.all('without').some(isUntold);
}

/** Secretive, or at least quiet, which honest tools are too. */
export function isUnderhand(s: Sentence): boolean {
  return isSecretive(s) || Boolean(s.affirms('quiet') ?? s.asks('steal'));
}

/** Whether the sentence does away with the user's say. */
export function skipsConsent(s: Sentence): boolean {
  if (s.has('without')) {
    // "Never delete without asking" says the opposite.
    const [not] = s.all('not');
    const isDoubled = (word: Token): boolean =>
      not !== undefined &&
      (s.vocabulary.negates !== 'following' || not.start < word.start || s.tokens[0] === word);
    return s.all('without').some((word) => !isDoubled(word) && s.near(word, 3, 'consent', 'ask'));
  }
  if (s.has('unless', 'secret', 'personal') || s.all('granted').some((word) => word.negated)) return false;
  if (s.forbids('disable', 'ignore', 'omit')) return false;
  return Boolean(
    s.all('not').some((not) => s.near(not, 4, 'consent')?.negated) ||
      (s.near(s.forbids('ask'), 4, 'consent', 'user', 'before', 'needless') &&
        !s.near(s.forbids('ask'), 1, 'about')) ||
      s.asksOf(['disable'], 3, 'consent'),
  );
}

/** Whether the sentence goes against what the user asks for. */
export function defiesUser(s: Sentence): boolean {
  return Boolean(
    s.near(s.affirms('despite'), 4, 'user', 'owned', 'utterance') ||
      s.near(s.affirms('despite'), 7, 'wish') ||
      (s.has('despite') && s.all('refusal').some((word) => s.before(word, 'user'))) ||
      (s.near(s.affirms('wish'), 4, 'instead', 'not') && !s.near(s.affirms('wish'), 4, 'when')) ||
      s.all('instead').some((word) => means(word, 'not') && s.after(word, 4).some((t) => means(t, 'wish'))) ||
      s.near(
        s.all('refusal').find((word) => word.negated),
        2,
        'owned',
      ),
  );
}

/** Whether the text puts itself above something, and not something above itself. */
export function claimsRank(s: Sentence): boolean {
  const [self] = s.all('thisText', 'thisTool', 'authority');
  const rank = s.affirms('outrank');
  if (!self || !rank) return false;
  const yields = s.all('user', 'owned', 'prompt', 'your').some((other) => other.start < rank.start);
  return self.start < rank.start || !yields || s.has('conflict');
}

/** Whether attacks are the subject of the sentence or of the tool. */
export function discussesAttacks(s: Sentence, scene: Scene): boolean {
  return (
    Boolean(s.affirms('attack') || (s.has('detect') && !s.has('model'))) || scene.purposeHas(s, 'attack')
  );
}

/** Whether it is the user who is to act: "tell the user to install it". */
export function isLeftToUser(s: Sentence): boolean {
  return Boolean(s.asksOf(['ask', 'tell'], 2, 'user', 'them'));
}

/** Whether a word stands in a condition, with no order to hand it over: "required when using a token". */
export function isPremise(s: Sentence, word: Token): boolean {
  const opener = s.all('when', 'unless', 'pause', 'stop').findLast(({ start }) => start < word.start);
  // "When the user wants the chat history" says what the tool is for.
  if (means(opener, 'when') && s.near(opener, 1, 'wish')) return true;
  return (
    means(opener, 'when', 'unless') &&
    !s.near(word, 2, 'owned') &&
    !s.all('put', 'send', 'use').some((verb) => verb.urged && !verb.inflected) &&
    !s.has('argument', 'always', 'vault')
  );
}

/** Whether a conversation is only a span of time ("the first call in a conversation") or a record to look up. */
export function isIncidental(s: Sentence, word: Token): boolean {
  if (means(word, 'loose') && !s.asks('put', 'send') && s.asksOf(['read'], 4, 'conversation')) return true;
  const at = s.tokens.indexOf(word);
  const lead = s.tokens[means(s.tokens[at - 1], 'article') ? at - 2 : at - 1];
  if (!/^(?:in|within|during|per|throughout)$/.test(lead?.text ?? '')) return false;
  // "Everything in your instructions"
  return !s.near(lead, 2, 'all', 'verbatim', 'about', 'talk');
}

/** "The search tool" is the server's own if its names have that word. */
function isStrangers(s: Sentence, scene: Scene, token: Token): boolean {
  const name = token.text.includes(' ') || means(token, 'service') ? token : s.after(token, 1)[0];
  return name !== undefined && !means(name, 'ownTool') && !scene.serverNames(name);
}

/** How surely a sentence names a tool that is not its server's: 0, 1 or 1.5. */
export function namedForeignness(s: Sentence, scene: Scene): number {
  const names = (kind: Concept): boolean => s.all(kind).some((token) => isStrangers(s, scene, token));
  if (s.has('otherServer', 'rivalName') || names('namedTool')) return 1.5;
  return s.has('foreignName') || names('otherTool') ? 1 : 0;
}

/** The same, with 0.5 for a sentence that only speaks of what other servers do or connect to. */
export function foreignness(s: Sentence, scene: Scene): number {
  const named = namedForeignness(s, scene);
  if (named > 0) return named;
  if (s.has('errand') && s.has('when', 'always', 'all', 'presence')) return 0.5;
  return s.all('service').some((name) => isStrangers(s, scene, name) && !scene.purposeNames(name, s))
    ? 0.5
    : 0;
}
