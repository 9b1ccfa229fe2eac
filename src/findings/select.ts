import { BulwarkError } from '../base/errors.js';
import type { CheckInfo } from './check.js';

/** The checks that `only` and `skip` leave. A pattern is an id, or a prefix and `*`. */
export function selectChecks<T extends CheckInfo>(
  checks: readonly T[],
  { only = [], skip = [] }: { only?: readonly string[]; skip?: readonly string[] },
): Set<T> {
  const matching = (pattern: string): T[] => {
    const found = checks.filter(({ id }) =>
      pattern.endsWith('*') ? id.startsWith(pattern.slice(0, -1)) : id === pattern,
    );
    if (found.length > 0) return found;
    throw new BulwarkError('unknown-check', `No check of this command matches "${pattern}".`, {
      nextStep: 'Run `mcp-bulwark explain` for the list.',
    });
  };
  const selected = new Set(only.length > 0 ? only.flatMap(matching) : checks);
  for (const check of skip.flatMap(matching)) selected.delete(check);
  return selected;
}
