import { clip } from '../../../base/visible.js';
import { fail, pass, skipped } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type PrivilegeFacts, privilege } from '../probes/privilege.js';

export const sessionPrivilegeChange: AuditCheck<PrivilegeFacts> = {
  id: 'session-privilege-change',
  family: 'sessions',
  title: 'A session keeps the scopes that it was opened with',
  severity: 'high',
  basis: 'must',
  spec: 'Authorization, Token Handling',
  cwe: [863, 613],
  advisories: [],
  risk: 'Access that was taken away, or never given to this token, lasts as long as an older session does.',
  method:
    'Compares what the narrow token is served in a session of its own with what it is served in one that the wide token opened: the lists, and the tools allowed with --call. An id that merely stays the same is no flaw.',
  fix: "Take scopes from each request's token. Keep only the user's identity in the session.",
  probe: privilege,
  judge({ narrowAlone, wide, narrowInWide }) {
    const wider = [...wide.granted.keys()].filter((name) => !narrowAlone.granted.has(name));
    const kept = wider.filter((name) => narrowInWide.granted.has(name));
    const [shown] = kept;
    if (shown) {
      const message = `In a session that was opened with wider scopes, the narrow token gets ${clip(kept.join(', '), 200)}, which it does not get by itself.`;
      const step = narrowInWide.granted.get(shown);
      const alone = narrowAlone.steps[step ? narrowInWide.steps.indexOf(step) : 0] ?? narrowAlone.steps[0];
      return fail(message, evidenceOf(alone, step));
    }
    const details = evidenceOf(...narrowInWide.steps);
    const [first] = narrowInWide.steps;
    if (first && !narrowInWide.steps.some(({ served }) => served))
      return pass(`The session refuses the narrow token (${first.outcome}).`, details);
    if (wider.length > 0)
      return pass(
        'The session id stays the same, and the narrow token gets only what its own scopes allow.',
        details,
      );
    return [
      pass('The session id stays the same, which is no flaw by itself.', details),
      skipped(
        'Nothing that was listed or called is for the wide token alone.',
        'Add --call with a tool that needs the wider scope.',
        { subject: 'wider scopes' },
      ),
    ];
  },
};
