import { fail, pass } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type AlteredFacts, alteredState } from '../probes/request-state.js';

export const requestStateIntegrity: AuditCheck<AlteredFacts> = {
  id: 'request-state-integrity',
  family: 'state',
  title: 'An altered requestState is accepted',
  severity: 'high',
  basis: 'must',
  spec: 'Multi Round-Trip Requests, Server Requirements',
  cwe: [345, 642],
  advisories: [],
  risk: 'The state passes through the client, which can rewrite whatever the server put in it: a price, a user, an approval.',
  method:
    'Calls an allowed tool that asks for input, and retries with the state decoded, one value in it changed, and encoded again. Ids are never changed to other valid ones. The failure is high if the changed value shows in the result, medium if the state is only accepted, and low if any state will do.',
  fix: 'Sign or encrypt the state with a key that only the server has, and refuse what does not verify. The v2 TypeScript SDK has createRequestStateCodec.',
  probe: alteredState,
  judge({ call, control, ignoresState, tries }) {
    const subject = call.tool.name;
    const taken = tries.find(({ accepted }) => accepted);
    if (!taken) {
      return pass(`An altered state is refused (${tries[0]?.retry.outcome}), and the unchanged one is not.`, {
        subject,
        ...evidenceOf(...tries.map(({ retry }) => retry), control.retry),
      });
    }
    const details = { subject, ...evidenceOf(taken.first, taken.retry) };
    const message = `The server accepted its state ${taken.how}`;
    if (taken.marker && taken.retry.exchange.body.includes(taken.marker))
      return fail(`${message}, and acted on the new value.`, details);
    if (ignoresState)
      return fail(`${message}, as it does a made-up one. That is safe only if it never reads the state.`, {
        ...details,
        severity: 'low',
      });
    return fail(`${message}.`, { ...details, severity: 'medium' });
  },
};
