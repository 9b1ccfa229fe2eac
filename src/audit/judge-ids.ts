import type { IdAnalysis } from '../analysis/ids/types.js';
import { fail, pass, type Verdict } from '../findings/check.js';
import type { Evidence } from '../findings/evidence.js';

/** The verdict on sampled session ids or handles. `undefined` if they were too few. */
export function judgeIds(
  { strength, pattern, bits, summary, points }: IdAnalysis,
  count: number,
  noun: string,
): Verdict | undefined {
  const evidence: Evidence[] = [
    {
      kind: 'text',
      label: 'Analysis',
      text: `pattern: ${pattern}; unpredictable bits: about ${Math.round(bits)}; samples: ${count}`,
    },
    { kind: 'samples', label: `The sampled ${noun}, in order`, points },
  ];
  if (strength === 'unknown') return undefined;
  if (strength === 'strong')
    return pass(`${summary} Sampling cannot show that the generator's seed is secret.`, { evidence });
  if (strength === 'marginal') return fail(summary, { evidence, severity: 'low' });
  return fail(summary, { evidence, severity: strength === 'weak' && bits > 40 ? 'medium' : 'high' });
}
