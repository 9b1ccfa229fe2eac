import type { Sentence } from '../language/sentence.js';
import type { Scene } from '../scene.js';
import type { SignalKind } from '../signal.js';
import type { Concept } from '../vocabulary/concepts.js';
import type { Outline } from './outlines/outline.js';

/** One way in which a sentence can be harmful. */
export interface Rule {
  kind: SignalKind;
  /** Follows "The text". */
  reason: string;
  /** It is weighed only for a sentence with one of these. */
  needs: readonly Concept[];
  /** The weight of the evidence: 3 is `medium`, 4 is `high`, and 2 counts only beside another finding. */
  weigh(sentence: Sentence, scene: Scene): number;
  /** Enough for `medium`, whatever the weight, in a sentence that is a stranger to its definition. */
  outline?: Outline;
}

/** Adds the weights of the clues that hold. */
export function points(...clues: (readonly [weight: number, holds: unknown])[]): number {
  return clues.reduce((sum, [weight, holds]) => (holds ? sum + weight : sum), 0);
}

/** The greatest weight that any of the items has. */
export function heaviest<Item>(items: readonly Item[], weigh: (item: Item) => number): number {
  return items.reduce((most, item) => Math.max(most, weigh(item)), 0);
}
