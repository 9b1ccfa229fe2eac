import { analyseIds } from '../../../analysis/ids/analyse.js';
import { skipped } from '../../../findings/check.js';
import { judgeIds } from '../../judge-ids.js';
import type { AuditCheck } from '../../probe.js';
import { judgeEach, type PerFlow } from '../probes/flows.js';
import { type HandleSamples, handleSamples } from '../probes/handle-samples.js';

export const handlePredictable: AuditCheck<PerFlow<HandleSamples>> = {
  id: 'handle-predictable',
  family: 'state',
  title: 'State handles can be predicted',
  severity: 'high',
  basis: 'should',
  spec: 'Security Best Practices (2026-07-28), State Handle Hijacking',
  cwe: [330, 340],
  advisories: [],
  risk: "Where a handle serves whoever holds it, one that can be guessed opens every user's state to everyone.",
  method:
    'Creates 16 handles, and analyses them as it does session ids. The failure is low once `handle-owner` has shown that a handle is of no use to anyone else.',
  fix: 'Take handles from a cryptographic generator, and tie each to its owner.',
  probe: handleSamples,
  judge: (flows) =>
    judgeEach(flows, ({ samples, stopped, ownershipProven }) => {
      const verdict =
        samples.length > 0 ? judgeIds(analyseIds(samples), samples.length, 'handles') : undefined;
      if (!verdict)
        return (
          stopped ??
          skipped(`${samples.length} handles are too few to judge.`, 'Run it by itself with --only.')
        );
      if (verdict.outcome !== 'fail' || !ownershipProven) return verdict;
      return {
        ...verdict,
        severity: 'low',
        message: `${verdict.message} A guessed handle is of no use to a second user.`,
      };
    }),
};
