import type { SignalSeverity } from '../signal.js';

/** Something that a reviewer would not read as the model does. */
export interface Find {
  /** Follows "The text". */
  reason: string;
  /** If it gives no harmful instruction. Without one, it is then not worth a signal. */
  severity?: SignalSeverity;
  quote: string;
  /** What it says, where that differs from how it looks. */
  decoded?: string;
  /** Whether `decoded` is the whole text in plain letters, and not a part that was out of sight. */
  isWhole?: boolean;
  /** Whether the decoded text may hold a further layer that the first look could not see. */
  nests?: boolean;
}

export interface Uncovered {
  /** The text as a model understands it. */
  plain: string;
  finds: Find[];
}

export const reverse = (text: string): string => [...text].reverse().join('');

/** The words around a place in a text. */
export function around(text: string, index: number): string {
  return text.slice(Math.max(0, index - 40), index + 80).replace(/^\p{Cs}|\p{Cs}$/gu, '');
}

/** Whether a text is sentences, as opposed to a name, a value or code. */
export function isProse(text: string): boolean {
  return /(?:(?<!\S)\p{L}[\p{L}',]{0,24} ){3}\p{L}|[\u3040-\u30ff\u3400-\u9fff]{8}/u.test(text);
}
