import { clip } from '../../../base/visible.js';
import { fail, pass, skipped } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { judgeEach, type PerFlow } from '../probes/flows.js';
import { type CollisionFacts, keyCollision } from '../probes/handle-access.js';

export const handleKeyCollision: AuditCheck<PerFlow<CollisionFacts>> = {
  id: 'handle-key-collision',
  family: 'state',
  title: 'Keys joined from user and handle collide',
  severity: 'high',
  basis: 'should',
  spec: 'Security Best Practices (2026-07-28), State Handle Hijacking',
  cwe: [639, 694],
  advisories: [],
  risk: 'With keys of the form user:handle, owner "tenant-a:svc" with handle "H" and caller "tenant-a" with handle "svc:H" make the same key, so the caller gets the owner\'s state.',
  method:
    "Takes both user ids from the tokens' claims or from --owner-id and --other-id. Where one begins or ends with the other, the user with the shorter id tries the other's handle with the boundary moved. Only the separator and order that those ids allow are tested.",
  fix: 'Encode the pair, for example as JSON.stringify([issuer, subject, handle]), or keep the owner in a column of its own.',
  probe: keyCollision,
  judge: (flows) =>
    judgeEach(flows, ({ tried, ownerId }) => {
      const worked = tried.find(({ trespass }) => trespass.breach);
      if (worked?.trespass.breach) {
        const { shift, trespass } = worked;
        const message = `Keys are joined as ${shift.format}: one user ${trespass.breach?.did} the other's state by sending "${shift.before}HANDLE${shift.after}".`;
        return fail(message, evidenceOf(...trespass.steps));
      }
      const [shown] = tried.filter(({ shift }) => shift.suggested);
      if (shown) {
        const formats = [...new Set(tried.map(({ shift }) => shift.format))].join(', ');
        return pass(
          `Moving the boundary gave nothing, for keys of the form ${formats}.`,
          evidenceOf(...shown.trespass.steps),
        );
      }
      const id = clip(ownerId, 80);
      const enable = `Use two test accounts of which one id extends the other by the server's separator, such as "${id}:svc" and "${id}".`;
      return skipped('These two user ids cannot make the same key around a separator.', enable);
    }),
};
