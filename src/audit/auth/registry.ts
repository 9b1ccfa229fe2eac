import type { AuditCheck } from '../probe.js';
import { authRequired } from './checks/auth-required.js';

export const AUTH_CHECKS: AuditCheck[] = [authRequired];
