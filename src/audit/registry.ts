import { AUTH_CHECKS } from './auth/registry.js';
import { HTTP_CHECKS } from './http/registry.js';
import { INPUT_CHECKS } from './inputs/registry.js';
import { LISTING_CHECKS } from './listing/registry.js';
import type { AuditCheck } from './probe.js';
import { SESSION_CHECKS } from './sessions/registry.js';
import { STATE_CHECKS } from './state/registry.js';

/** Every check of `audit`. Within a stage, probes run in this order. */
export const AUDIT_CHECKS: readonly AuditCheck[] = [
  ...HTTP_CHECKS,
  ...SESSION_CHECKS,
  ...AUTH_CHECKS,
  ...STATE_CHECKS,
  ...INPUT_CHECKS,
  ...LISTING_CHECKS,
];
