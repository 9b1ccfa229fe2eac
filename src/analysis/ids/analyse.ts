import type { IdAnalysis, IdSample } from './types.js';

export type { IdAnalysis, IdSample, IdStrength } from './types.js';

/** Judges how hard it is to guess an id, from samples in their order of issue. */
export function analyseIds(samples: readonly IdSample[]): IdAnalysis {
  const ids = samples.map((sample) => sample.id);
  const sorted = ids.toSorted();
  const points = ids.map((id) => sorted.indexOf(id) / Math.max(1, ids.length - 1));
  if (ids.length < 8) {
    return {
      strength: 'unknown',
      pattern: 'too-few-samples',
      bits: 0,
      summary: 'Too few ids to judge.',
      points,
    };
  }
  const columns = Array.from(ids[0] ?? '', (_, at) => new Set(ids.map((id) => id[at])));
  const varying = columns.filter((column) => column.size > 1);
  const alphabet = new Set(varying.flatMap((column) => [...column]));
  const bits = Math.round(varying.length * Math.log2(alphabet.size || 1));
  const strength = bits >= 112 ? 'strong' : bits >= 60 ? 'marginal' : 'weak';
  const pattern = strength === 'weak' ? 'short' : 'random';
  return { strength, pattern, bits, summary: `About ${bits} bits vary between ids.`, points };
}
