/** One id, with the auditor's clock (epoch milliseconds) around the request that minted it. */
export interface IdSample {
  id: string;
  sentAt: number;
  receivedAt: number;
}

/**
 * `strong`: about 120 random bits or more. `marginal`: fewer, but out of reach of online guessing.
 * `weak`: guessable. `predictable`: a generator was identified. `unknown`: too few samples to say.
 */
export type IdStrength = 'strong' | 'marginal' | 'weak' | 'predictable' | 'unknown';

export interface IdAnalysis {
  strength: IdStrength;
  /** A stable kebab-case name; docs/predictability.md lists them. */
  pattern: string;
  /** An estimate of the bits that really vary for someone who holds an earlier id. */
  bits: number;
  /** One or two sentences for a person. Never holds a sampled id. */
  summary: string;
  /** The last sample was held out and predicted from the earlier ones, within this many guesses. */
  proof?: { guesses: number };
  /** One value from 0 to 1 for each sample: plotted in order, they show the pattern. */
  points: number[];
}
