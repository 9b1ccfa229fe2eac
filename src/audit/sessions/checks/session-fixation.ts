import { fail, pass } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type ChosenIdFacts, chosenId } from '../probes/chosen-id.js';

export const sessionFixation: AuditCheck<ChosenIdFacts> = {
  id: 'session-fixation',
  family: 'sessions',
  title: 'A client can choose its session id',
  severity: 'medium',
  basis: 'hardening',
  cwe: [384],
  advisories: [],
  risk: 'An attacker who gets a client to use a prepared id knows that session in advance, however random the ids of the server are.',
  method:
    'Proposes a random id while opening a session, and uses one that was never issued. The failure is low on a server that also serves requests with no id, since its ids name nothing.',
  fix: 'Make a new id for every session, whatever the client sent, and answer 404 to ids that you did not issue.',
  probe: chosenId,
  judge({ opening, adopted, unknown, ignoresIds, control }) {
    if (adopted)
      return fail('The server opened a session under an id that the client chose.', evidenceOf(opening));
    if (unknown.served)
      return fail('The server served a session id that it never issued.', {
        ...evidenceOf(unknown),
        severity: ignoresIds ? 'low' : undefined,
      });
    return pass(
      `A chosen id is not adopted, and an unknown one is refused (${unknown.outcome}).`,
      evidenceOf(opening, unknown, control),
    );
  },
};
