import { redactSecrets } from '../analysis/secrets/index.js';
import type { ListedServer } from '../definitions/facts.js';
import { DEFINITION_CHECKS } from '../definitions/registry.js';
import { runChecks, type Verdict } from '../findings/check.js';
import type { Result } from '../findings/result.js';

function redacted(result: Result): Result {
  const evidence = result.evidence.map((item) =>
    item.kind === 'text' ? { ...item, text: redactSecrets(item.text) } : item,
  );
  return { ...result, evidence };
}

/**
 * Judges all listings of a run together.
 *
 * @param gaps Why there is no listing of some configured servers. Every check repeats them.
 */
export function definitionResults(servers: readonly ListedServer[], gaps: readonly Verdict[]): Result[] {
  const scope = { subject: 'listings' };
  const unjudged = DEFINITION_CHECKS.map((check) => ({ ...check, judge: () => [...gaps] }));
  return [
    ...(servers.length > 0 || gaps.length === 0
      ? runChecks(DEFINITION_CHECKS, { servers }, scope).map(redacted)
      : []),
    ...runChecks(unjudged, undefined, scope),
  ];
}
