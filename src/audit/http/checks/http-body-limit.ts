import { errored, fail, pass } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { BODY_MIB, type LargeBodyFacts, largeBody } from '../probes/large-body.js';

export const httpBodyLimit: AuditCheck<LargeBodyFacts> = {
  id: 'http-body-limit',
  family: 'http',
  title: 'Request bodies have no size limit',
  severity: 'medium',
  basis: 'hardening',
  cwe: [770],
  advisories: ['CVE-2026-67432'],
  risk: 'The server holds each body in memory before it parses it, so a few large requests can exhaust it.',
  method: `Under --load, pads the owner's request to just over ${BODY_MIB} MiB. If that is refused, it is sent again in chunks, which gets past a check of Content-Length alone.`,
  fix: 'Count bytes while you read, and answer 413 past a few MiB. The official TypeScript SDK allows 4 MiB, unless your framework parses the body first.',
  probe: largeBody,
  judge({ uploads, control }) {
    const details = evidenceOf(...uploads, control);
    if (uploads[0]?.served) return fail(`The server read and served a request of ${BODY_MIB} MiB.`, details);
    if (uploads[1]?.served)
      return fail(
        `The server refuses a large Content-Length, but served ${BODY_MIB} MiB sent in chunks.`,
        details,
      );
    const stalled = uploads.find(
      ({ exchange }) => exchange.failure?.kind === 'timeout' || exchange.failure?.kind === 'silent',
    );
    if (stalled)
      return errored(`The large request was neither served nor refused: ${stalled.outcome}.`, details);
    const refusals = [...new Set(uploads.map(({ outcome }) => outcome))].join(', ');
    return pass(`A request of ${BODY_MIB} MiB is refused, whole or in chunks (${refusals}).`, details);
  },
};
