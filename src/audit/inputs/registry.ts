import type { AuditCheck } from '../probe.js';

export const INPUT_CHECKS: AuditCheck[] = [];
