import type { AuditCheck } from '../../probe.js';
import { schemaViolations } from '../probes/schema.js';
import { judgeTrials, type Trial } from '../trials.js';

export const inputSchema: AuditCheck<Trial[]> = {
  id: 'input-schema',
  family: 'inputs',
  title: 'Arguments that break the schema are accepted',
  severity: 'medium',
  basis: 'must',
  spec: 'Tools, Security Considerations',
  cwe: [20],
  advisories: [],
  risk: 'A schema is only advice to the model. Code that trusts it gets objects where it expects text, and values past the limits that were meant to protect it.',
  method:
    'After an ordinary request has been served, sends each argument of an allowed tool or prompt with a type that cannot be converted, leaves it out if it is required, and sends the nearest value past each bound. A value out of range alone is low, since the server may clamp it.',
  fix: 'Validate the arguments against the schema before the handler runs. The high-level APIs of the official SDKs do, and so does the guard.',
  probe: schemaViolations,
  judge: (trials) =>
    judgeTrials(trials, (fields) => `Values that break the schema are refused in ${fields}.`),
};
