import type { AuditCheck } from '../probe.js';
import { authAudience } from './checks/auth-audience.js';
import { authBypass } from './checks/auth-bypass.js';
import { authInvalidToken } from './checks/auth-invalid-token.js';
import { authMetadata } from './checks/auth-metadata.js';
import { authPassthrough } from './checks/auth-passthrough.js';
import { authPkce } from './checks/auth-pkce.js';
import { authProxyConsent } from './checks/auth-proxy-consent.js';
import { authQueryToken } from './checks/auth-query-token.js';
import { authRedirect } from './checks/auth-redirect.js';
import { authRegistration } from './checks/auth-registration.js';
import { authRequired } from './checks/auth-required.js';

export const AUTH_CHECKS: AuditCheck[] = [
  authRequired,
  authMetadata,
  // Badly authenticated requests are few, so these four go in the order of what is at stake.
  authInvalidToken,
  authAudience,
  authQueryToken,
  authBypass,
  authPkce,
  authRedirect,
  authProxyConsent,
  authRegistration,
  authPassthrough,
];
