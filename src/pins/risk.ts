import type { Signal } from '../analysis/definitions/signal.js';
import { isPoison } from '../analysis/definitions/signal.js';
import type { Severity } from '../findings/result.js';
import type { Difference } from './diff.js';

export interface Risk {
  severity: Severity;
  /** Our own words, to follow the name of what changed. */
  reason: string;
}

/** The value of each hint at which clients ask the user less (Tools, Tool Annotations). */
const TRUSTING_HINTS = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };

function claimsSafety({ path, after }: Difference): boolean {
  if (path[0] !== 'annotations') return false;
  const hints: Record<string, unknown> = path[1] ? { [path[1]]: after } : Object(after);
  return Object.entries(TRUSTING_HINTS).some(([hint, value]) => hints[hint] === value);
}

const isWording = ({ path, after }: Difference): boolean =>
  after !== undefined && /^(?:description|title|instructions)$/.test(path.at(-1) ?? '');

const isNewInput = ({ path, before }: Difference): boolean =>
  before === undefined && path[0] === 'inputSchema' && path.slice(-2).includes('properties');

/** Riskiest first. */
const EDITS: [applies: (difference: Difference) => boolean, Risk][] = [
  [isWording, { severity: 'high', reason: 'tells the model something else' }],
  [isNewInput, { severity: 'high', reason: 'takes a new argument' }],
  [claimsSafety, { severity: 'high', reason: 'now claims to be safer, so clients may stop asking' }],
];

export const ADDED: Risk = { severity: 'medium', reason: 'is new' };
export const REMOVED: Risk = { severity: 'low', reason: 'is gone' };
export const RELAUNCHED: Risk = { severity: 'high', reason: 'starts or reaches the server in another way' };

export function riskOfEdit(differences: readonly Difference[]): Risk {
  const [, risk] = EDITS.find(([applies]) => differences.some(applies)) ?? [];
  return risk ?? { severity: 'medium', reason: 'has changed' };
}

/** The risk of the worst signal that the approved text did not have. Both lists have the worst first. */
export function riskOfSignals(before: readonly Signal[], after: readonly Signal[]): Risk | undefined {
  const signal = after.find(
    ({ kind, quote, severity }) =>
      severity !== 'low' && !before.some((known) => known.kind === kind && known.quote === quote),
  );
  return signal && { severity: isPoison(signal) ? 'critical' : 'high', reason: `now ${signal.reason}` };
}
