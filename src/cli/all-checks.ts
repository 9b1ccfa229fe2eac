import { AUDIT_CHECKS } from '../audit/registry.js';
import { CLIENT_CHECKS } from '../audit-client/registry.js';
import type { CheckInfo } from '../findings/check.js';
import type { Report } from '../findings/report.js';
import { SCAN_CHECKS } from '../scan/registry.js';

const REGISTRIES: [Report['command'], readonly CheckInfo[]][] = [
  ['audit', AUDIT_CHECKS],
  ['scan', SCAN_CHECKS],
  ['audit-client', CLIENT_CHECKS],
];

/** Every check of every command, once. */
export const ALL_CHECKS: readonly CheckInfo[] = [
  ...new Map(REGISTRIES.flatMap(([, checks]) => checks.map((check) => [check.id, check]))).values(),
];

export function commandsRunning(id: string): Report['command'][] {
  return REGISTRIES.filter(([, checks]) => checks.some((check) => check.id === id)).map(([name]) => name);
}
