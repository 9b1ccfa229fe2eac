import { fail, pass, skipped } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type MirrorFacts, mirroredHeaders } from '../probes/mirrored-headers.js';
import { refusalsOf } from '../probes/variants.js';

export const httpHeaderMismatch: AuditCheck<MirrorFacts> = {
  id: 'http-header-mismatch',
  family: 'http',
  title: 'Headers that contradict the body are served',
  severity: 'medium',
  basis: 'must',
  spec: 'Streamable HTTP (2026-07-28), Server Validation',
  cwe: [436],
  advisories: [],
  risk: 'Gateways route and authorize by Mcp-Method and Mcp-Name. If the server runs the body whatever they say, a caller can show the gateway one request and the server another.',
  method:
    'Sends a request whose Mcp-Method names another method. Then, with another name in Mcp-Name, it calls a tool allowed with --call or asks for a prompt or resource that does not exist.',
  fix: 'Compare every mirrored header with the body, after decoding it, and answer 400 with error -32020 when they differ.',
  probe: mirroredHeaders,
  judge(facts) {
    const { served, name } = facts;
    if (served)
      return fail(`The server served a request with ${served.change}.`, evidenceOf(served.observation));
    if (name?.ignored)
      return fail(
        'The server went by the name in the body although Mcp-Name gave another.',
        evidenceOf(name.lying),
      );
    const details = evidenceOf(facts.tried[0]?.observation, name?.lying, facts.control);
    if (name)
      return pass(
        `An Mcp-Method or Mcp-Name that contradicts the body is refused (${refusalsOf(facts)}).`,
        details,
      );
    return [
      pass(`An Mcp-Method that contradicts the body is refused (${refusalsOf(facts)}).`, details),
      skipped(
        'On this server only a tool call has an Mcp-Name to contradict.',
        'Add --call with a harmless tool.',
        { subject: 'Mcp-Name' },
      ),
    ];
  },
};
