import { fail, pass } from '../../../findings/check.js';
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
    'Sends a request whose Mcp-Method names another method. Where the server has prompts or resources, it also asks for one that does not exist, with another name in Mcp-Name. No tool is called.',
  fix: 'Compare every mirrored header with the body, after decoding it, and answer 400 with error -32020 when they differ.',
  probe: mirroredHeaders,
  judge(facts) {
    const { served, nameIgnored } = facts;
    if (served)
      return fail(`The server served a request with ${served.change}.`, evidenceOf(served.observation));
    if (nameIgnored)
      return fail(
        'The server looked up the name in the body although Mcp-Name gave another.',
        evidenceOf(nameIgnored),
      );
    return pass(
      `A header that contradicts the body is refused (${refusalsOf(facts)}).`,
      evidenceOf(facts.tried[0]?.observation, facts.control),
    );
  },
};
