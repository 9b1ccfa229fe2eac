/** Whose credentials a request carried. */
export type Actor = 'owner' | 'other' | 'narrow' | 'foreign' | 'anonymous' | 'invalid';

/** One request and what came back. Bodies are clipped; stdio has no `url`, `status` or `headers`. */
export interface ExchangeEvidence {
  kind: 'exchange';
  /** What this step shows, such as "The second user posts into the owner's session". */
  label: string;
  actor: Actor;
  request: { method: string; url?: string; headers?: Record<string, string>; body?: string };
  response?: { status?: number; headers?: Record<string, string>; body?: string };
  /** Why there is no response, or only part of one. */
  failure?: string;
}

/** A quotation or an observation. With `actor`, it is what that user saw, such as an event on a stream. */
export interface TextEvidence {
  kind: 'text';
  label: string;
  text: string;
  actor?: Actor;
}

/** Sampled ids in the order of issue, each as its place (0 to 1) in the range that they span. Never the ids. */
export interface SamplesEvidence {
  kind: 'samples';
  label: string;
  points: number[];
}

/** A word-level difference between an approved text and the present one. */
export interface DiffEvidence {
  kind: 'diff';
  label: string;
  parts: { change: 'same' | 'added' | 'removed'; text: string }[];
}

export type Evidence = ExchangeEvidence | TextEvidence | SamplesEvidence | DiffEvidence;
