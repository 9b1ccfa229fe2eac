import { toolChanged } from '../../definitions/checks/tool-changed.js';
import type { DefinitionFacts } from '../../definitions/facts.js';
import { DEFINITION_CHECKS } from '../../definitions/registry.js';
import type { AuditCheck, Probe } from '../probe.js';
import { capabilityUndeclared } from './capability-undeclared.js';
import { changes } from './changes.js';

/** The listing was read on connecting, so this sends nothing. */
const definitions: Probe<DefinitionFacts> = {
  stage: 'request',
  run: async ({ run, listing }) => ({ servers: [{ name: run.serverName, listing }] }),
};

export const LISTING_CHECKS: AuditCheck[] = [
  ...DEFINITION_CHECKS.map((check) => ({ ...check, probe: definitions })),
  { ...toolChanged, probe: changes },
  capabilityUndeclared,
];
