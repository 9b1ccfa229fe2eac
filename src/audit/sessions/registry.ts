import type { AuditCheck } from '../probe.js';
import { sessionAfterDelete } from './checks/session-after-delete.js';
import { sessionAsAuth } from './checks/session-as-auth.js';
import { sessionCrosstalk } from './checks/session-crosstalk.js';
import { sessionEventReplay } from './checks/session-event-replay.js';
import { sessionFixation } from './checks/session-fixation.js';
import { sessionIdPredictable } from './checks/session-id-predictable.js';
import { sessionNoExpiry } from './checks/session-no-expiry.js';
import { sessionOwnerDelete } from './checks/session-owner-delete.js';
import { sessionOwnerPost } from './checks/session-owner-post.js';
import { sessionOwnerStream } from './checks/session-owner-stream.js';
import { sessionPrivilegeChange } from './checks/session-privilege-change.js';
import { sessionStarvation } from './checks/session-starvation.js';
import { sessionStreamReplaced } from './checks/session-stream-replaced.js';
import { sessionUnbounded } from './checks/session-unbounded.js';

export const SESSION_CHECKS: AuditCheck[] = [
  sessionAsAuth,
  sessionOwnerPost,
  sessionOwnerStream,
  sessionOwnerDelete,
  sessionStreamReplaced,
  sessionAfterDelete,
  sessionFixation,
  sessionCrosstalk,
  sessionPrivilegeChange,
  sessionEventReplay,
  sessionIdPredictable,
  sessionNoExpiry,
  sessionUnbounded,
  sessionStarvation,
];
