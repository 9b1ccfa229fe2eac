import type { AuditCheck } from '../../probe.js';
import { pathEscapes } from '../probes/path.js';
import { judgeTrials, type Trial } from '../trials.js';

export const inputPath: AuditCheck<Trial[]> = {
  id: 'input-path',
  family: 'inputs',
  title: 'A path leads out of the allowed folder',
  severity: 'high',
  basis: 'must',
  spec: 'Resources, Security Considerations',
  cwe: [22, 59],
  advisories: ['CVE-2025-53109', 'CVE-2025-53110'],
  risk: "Whoever steers the model can read or change any file that the server's account can: keys, source, other users' data.",
  method:
    "Puts marker files in and beside --root, and names those outside by .., an absolute path, a file URL, encodings, a sibling folder with the root's prefix, and symbolic links. Only the marker in an answer, or a change to the file, is high. A server that asks for the client's roots is tested against those too, which is medium.",
  fix: 'Decode the path, resolve its links, and then check that it is the root or starts with the root and a separator. The guard has a path rule that does so.',
  probe: pathEscapes,
  judge: (trials) =>
    judgeTrials(trials, (fields) => `No path in ${fields} reached the audit's files outside the root.`),
};
