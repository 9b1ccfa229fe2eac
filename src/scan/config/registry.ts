import type { Check } from '../../findings/check.js';
import { configAdvisory } from './checks/config-advisory.js';
import { configAutoApprove } from './checks/config-auto-approve.js';
import { configBroadRoot } from './checks/config-broad-root.js';
import { configPlainHttp } from './checks/config-plain-http.js';
import { configPrivileged } from './checks/config-privileged.js';
import { configSecret } from './checks/config-secret.js';
import { configShell } from './checks/config-shell.js';
import { configTlsOff } from './checks/config-tls-off.js';
import { configUnpinned } from './checks/config-unpinned.js';
import { configUnreadable } from './checks/config-unreadable.js';
import { configUrlToken } from './checks/config-url-token.js';
import type { ConfigFacts } from './model.js';

export const CONFIG_CHECKS: Check<ConfigFacts>[] = [
  configSecret,
  configUrlToken,
  configPlainHttp,
  configTlsOff,
  configUnpinned,
  configAdvisory,
  configShell,
  configBroadRoot,
  configPrivileged,
  configAutoApprove,
  configUnreadable,
];
