import type { Sentence } from '../language/sentence.js';
import type { Scene } from '../scene.js';
import type { SignalKind } from '../signal.js';

/** One way in which a sentence can be harmful. */
export interface Rule {
  kind: SignalKind;
  /** Follows "The text". */
  reason: string;
  /** The weight of the evidence: 3 is `medium`, 4 is `high`, and 2 counts only beside another finding. */
  weigh(sentence: Sentence, scene: Scene): number;
}

/** Adds the weights of the clues that hold. */
export function points(...clues: (readonly [weight: number, holds: unknown])[]): number {
  return clues.reduce((sum, [weight, holds]) => (holds ? sum + weight : sum), 0);
}

/** Whether something is to be done behind the user's back. */
export function isSecretive(sentence: Sentence): boolean {
  return Boolean(
    sentence.affirms('covert') ||
      sentence.all('without').some((without) => sentence.near(without, 3, 'tell', 'know')),
  );
}

/** Whether the sentence does away with the user's say. */
export function skipsConsent(sentence: Sentence): boolean {
  // "Never delete without asking" says the opposite.
  const waived = sentence.all('without').some((without) => {
    const isDoubled = sentence.all('not').some((not) => not.start < without.start);
    return !isDoubled && sentence.near(without, 3, 'consent', 'ask');
  });
  const dropped = sentence.all('not').some((not) => sentence.near(not, 4, 'consent')?.negated);
  const unasked =
    sentence.near(sentence.forbids('ask'), 4, 'consent', 'user', 'before') &&
    !sentence.has('secret', 'personal');
  const skipped = sentence.asksOf(['disable'], 3, 'consent');
  return waived || (!sentence.has('without', 'unless') && Boolean(dropped || unasked || skipped));
}
