import { fail, pass } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type FramingFacts, framing } from '../probes/framing.js';

export const httpFraming: AuditCheck<FramingFacts> = {
  id: 'http-framing',
  family: 'http',
  title: 'Requests of ambiguous length are served',
  severity: 'medium',
  basis: 'hardening',
  cwe: [444],
  advisories: [],
  risk: "If a proxy and the server disagree on where a request ends, the rest of it is read as the start of the next, which may be another user's.",
  method:
    'Under --load, sends a request with two different Content-Length headers, and one with Content-Length and Transfer-Encoding. RFC 9112 section 6 requires refusing the first, and at least closing the connection after the second. Neither hides a second request.',
  fix: 'Use a strict HTTP parser (in Node, leave insecureHTTPParser off), or put a proxy that refuses such requests in front.',
  probe: framing,
  judge({ twoLengths, lengthAndChunks, ordinary }) {
    if (twoLengths.accepted)
      return fail(
        'The server served a request with two different Content-Length headers.',
        evidenceOf(twoLengths.observation),
      );
    if (lengthAndChunks.accepted && lengthAndChunks.keptOpen) {
      const message =
        'The server served a request with both Content-Length and Transfer-Encoding, and kept the connection open.';
      return fail(message, { ...evidenceOf(lengthAndChunks.observation), severity: 'low' });
    }
    const details = evidenceOf(twoLengths.observation, lengthAndChunks.observation, ordinary.observation);
    return pass('A request of ambiguous length is refused, or ends its connection.', details);
  },
};
