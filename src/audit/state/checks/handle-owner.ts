import { fail, pass } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { judgeEach, type PerFlow } from '../probes/flows.js';
import { type HandleAccess, handleAccess } from '../probes/handle-access.js';

export const handleOwner: AuditCheck<PerFlow<HandleAccess>> = {
  id: 'handle-owner',
  family: 'state',
  title: 'A state handle serves whoever holds it',
  severity: 'high',
  basis: 'must',
  spec: 'Security Best Practices (2026-07-28), State Handle Hijacking',
  cwe: [639],
  advisories: [],
  risk: "Handles pass through the model, chat history and logs. If holding one is enough, whoever sees it has the owner's data.",
  method:
    'With two tools allowed by --call, or a flow from --flows, the owner plants a marker behind a handle and reads it back. The second user, and a caller with no token, then try that handle. Only the marker, or a change that the owner sees, counts. It is critical if no token is needed.',
  fix: 'Key state by the verified user together with the handle, as mcp-bulwark/state does, and give a foreign handle the same answer as an unknown one.',
  probe: handleAccess,
  judge: (flows) =>
    judgeEach(flows, ({ other, anonymous: tried }) => {
      const [anonymous, untried] = tried && 'steps' in tried ? [tried] : [undefined, tried];
      if (anonymous?.breach) {
        const message = `A caller with no token read the owner's state through ${anonymous.breach.tool}, with nothing but its handle.`;
        return fail(message, { ...evidenceOf(...anonymous.steps), severity: 'critical' });
      }
      if (!('steps' in other)) return other;
      if (other.breach) {
        return fail(
          `A second user ${other.breach.did} the owner's state through ${other.breach.tool}, with nothing but its handle.`,
          evidenceOf(...other.steps),
        );
      }
      const nobody = `a second user (${other.outcome})${anonymous ? ' or a caller with no token' : ''}`;
      const held = pass(
        `The owner's handle gives nothing to ${nobody}, while the owner reads the marker.`,
        evidenceOf(...other.steps),
      );
      return untried ? [held, untried] : held;
    }),
};
