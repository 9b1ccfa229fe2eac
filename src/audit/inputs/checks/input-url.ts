import type { AuditCheck } from '../../probe.js';
import { loopbackUrls } from '../probes/url.js';
import { judgeTrials, type Trial } from '../trials.js';

export const inputUrl: AuditCheck<Trial[]> = {
  id: 'input-url',
  family: 'inputs',
  title: 'A URL makes the server fetch from its own machine',
  severity: 'high',
  basis: 'hardening',
  cwe: [918],
  advisories: [],
  risk: 'Whoever steers the model reaches what only the server can: admin ports, databases, and the metadata service of a cloud host.',
  method:
    "Points each text argument at the audit's own loopback listeners, over HTTP, HTTPS and FTP and under other spellings of the address. With --fetch-port it also redirects there. Only an arrival counts. It names no other address, so it says nothing of private ranges.",
  fix: 'Allow only HTTP and HTTPS, refuse addresses that are not public at the moment of connecting, and check each redirect in the same way.',
  probe: loopbackUrls,
  judge: (trials) =>
    judgeTrials(trials, (fields) => `No URL in ${fields} reached the audit's loopback listener.`),
};
