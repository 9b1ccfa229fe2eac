import { type Check, errored, notApplicable, pass } from '../../../findings/check.js';
import type { ConfigFacts } from '../model.js';

export const configUnreadable: Check<ConfigFacts> = {
  id: 'config-unreadable',
  family: 'config',
  title: 'A config or a listing cannot be read',
  severity: 'info',
  basis: 'hardening',
  cwe: [],
  advisories: [],
  risk: 'What was not understood was not checked, so a report without findings says nothing about it.',
  method:
    'Ends in `error` for each file with broken syntax or an unknown layout, and for each entry with an ' +
    'unknown type or a malformed field. The other files and entries are still checked.',
  fix: 'Correct the line that the message names.',
  judge({ problems, filesRead }) {
    if (problems.length > 0)
      return problems.map(({ message, location, server }) =>
        errored(message, { location, server, subject: server ?? location.file }),
      );
    if (filesRead === 0) return notApplicable('No config or listing was found.');
    return pass(filesRead === 1 ? 'The file was understood.' : `All ${filesRead} files were understood.`);
  },
};
