import type { AuditCheck } from '../probe.js';

export const STATE_CHECKS: AuditCheck[] = [];
