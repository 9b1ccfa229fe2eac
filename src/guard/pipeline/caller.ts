import type { Principal } from '../../auth/principal.js';
import { ownerKey } from '../../store/keys.js';
import type { Session } from '../../store/sessions.js';
import type { HeaderMap } from './refusal.js';

export interface SessionData {
  /** The upstream's own id for the session. A stateless upstream has none. */
  upstream?: string;
  /** Whether the client can show a form. */
  elicits: boolean;
  /** What has to stay the same under `sessions.endOnChange`. */
  binding?: string;
}

export type GuardSession = Session<SessionData>;

/** Who sent a request. An adapter makes one for each. */
export interface Caller {
  principal: Principal;
  /** The session that the client names, not yet checked. */
  sessionId?: string;
  /** The client's headers that may go upstream, in lower case. */
  headers: HeaderMap;
  /** The message came over Streamable HTTP, whose headers have to mirror it in the modern era. */
  mirrors?: boolean;
  address?: string;
}

/** The one user of a guard without `auth`. */
export const LOCAL_USER: Principal = {
  issuer: 'local',
  subject: 'local',
  owner: ownerKey('local'),
  scopes: new Set(),
  claims: {},
  expiresAt: Number.POSITIVE_INFINITY,
  tokenDigest: '',
};
