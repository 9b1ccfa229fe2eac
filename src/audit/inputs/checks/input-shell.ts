import type { AuditCheck } from '../../probe.js';
import { shellSyntax } from '../probes/shell.js';
import { judgeTrials, type Trial } from '../trials.js';

export const inputShell: AuditCheck<Trial[]> = {
  id: 'input-shell',
  family: 'inputs',
  title: 'An argument is run by a shell, or taken as a flag',
  severity: 'critical',
  basis: 'must',
  spec: 'Tools, Security Considerations',
  cwe: [78, 88],
  advisories: ['CVE-2025-53355', 'CVE-2025-53967', 'CVE-2025-68144'],
  risk: 'Any text that the model reads can have it run commands on the server.',
  method:
    "Adds POSIX substitutions to each text argument. They multiply two numbers, print a marker, or make a file in the audit's own folder, and only that result counts: an echo does not. A flag counts, as high, if an option parser complains of it and not of the same word without dashes, or if it writes the audit's file.",
  fix: 'Start programs with a list of arguments and no shell, and put -- before values or refuse those that begin with a dash.',
  probe: shellSyntax,
  judge: (trials) => judgeTrials(trials, (fields) => `Shell syntax and flags had no effect in ${fields}.`),
};
