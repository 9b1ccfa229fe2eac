import { fail, pass } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type RetentionFacts, retention } from '../probes/retention.js';

export const sessionStarvation: AuditCheck<RetentionFacts> = {
  id: 'session-starvation',
  family: 'sessions',
  title: 'One user can crowd out the sessions of others',
  severity: 'medium',
  basis: 'hardening',
  cwe: [770, 410],
  advisories: [],
  risk: 'A cap on all sessions protects the process and not its users: whoever fills it locks everyone else out, or pushes them out.',
  method:
    'Under --load, with the owner at the cap, the second user opens a session and uses it, and returns to one from before. A wait rules out an idle timeout as the cause of a loss.',
  fix: 'Give each user a quota well below the total. When the table is full, take from the user who holds the most.',
  probe: retention,
  judge({ neighbour }) {
    if ('outcome' in neighbour) return neighbour;
    const { opening, newcomer, resident } = neighbour;
    if (!newcomer)
      return fail(
        `With the owner at the cap, a second user cannot open a session (${opening.outcome}).`,
        evidenceOf(opening),
      );
    const lost = [newcomer, resident].find(({ served }) => !served);
    if (lost)
      return fail(
        `The owner's sessions pushed out a second user's (${lost.outcome}).`,
        evidenceOf(opening, lost),
      );
    return pass(
      'With the owner at the cap, a second user opens a session and keeps an older one.',
      evidenceOf(opening, newcomer, resident),
    );
  },
};
