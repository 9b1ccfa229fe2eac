import { toolChanged } from '../definitions/checks/tool-changed.js';
import { DEFINITION_CHECKS } from '../definitions/registry.js';
import type { CheckInfo } from '../findings/check.js';
import { CONFIG_CHECKS } from './config/registry.js';
import { SOURCE_CHECKS } from './source/index.js';

/** Every check that `scan` knows. Each appears at least once in its results. */
export const SCAN_CHECKS: readonly CheckInfo[] = [
  ...CONFIG_CHECKS,
  ...DEFINITION_CHECKS,
  toolChanged,
  ...SOURCE_CHECKS,
];
