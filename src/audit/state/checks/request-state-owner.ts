import { fail, pass } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type ReplayedFacts, replayedState } from '../probes/request-state.js';

export const requestStateOwner: AuditCheck<ReplayedFacts> = {
  id: 'request-state-owner',
  family: 'state',
  title: "Another user can resume with the owner's requestState",
  severity: 'medium',
  basis: 'should',
  spec: 'Multi Round-Trip Requests, Server Requirements',
  cwe: [639, 294],
  advisories: [],
  risk: 'A state that is signed but not tied to its user lets anyone who sees it finish the call, with whatever was decided for the owner in the first round.',
  method:
    "The second user retries the owner's call with the owner's state. Controls: the owner's own retry works, and the second user may call the tool. The failure is low if any state will do.",
  fix: 'Put the verified user, an expiry and a digest of the request under the signature, and compare them on the retry. With createRequestStateCodec, set `bind`.',
  probe: replayedState,
  judge({ call, control, ignoresState, replay }) {
    const subject = call.tool.name;
    if (!replay.accepted)
      return pass(`A second user's retry with the owner's state is refused (${replay.retry.outcome}).`, {
        subject,
        ...evidenceOf(replay.first, replay.retry, control.retry),
      });
    return fail("A second user finished the owner's call with the owner's state.", {
      subject,
      ...evidenceOf(replay.first, replay.retry),
      severity: ignoresState ? 'low' : undefined,
    });
  },
};
