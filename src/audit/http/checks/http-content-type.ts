import { fail, pass } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { simpleContentType } from '../probes/browser.js';
import { refusalsOf, type VariantFacts } from '../probes/variants.js';

export const httpContentType: AuditCheck<VariantFacts> = {
  id: 'http-content-type',
  family: 'http',
  title: 'Bodies that are not labelled as JSON are served',
  severity: 'medium',
  basis: 'hardening',
  cwe: [352, 436],
  advisories: ['CVE-2026-33252'],
  risk: 'A browser posts plain text and forms to any site without asking it first. A server that runs such a body can be driven by any web page, even with CORS closed.',
  method:
    "Sends the owner's request as text/plain, as text/plain with `application/json` in a parameter, as a form, and with no Content-Type. The failure is low where a token is needed, since a page cannot add one without a preflight.",
  fix: 'Parse the media type, require exactly application/json, and answer 415 to the rest. Do not search the header for a substring.',
  probe: simpleContentType,
  judge(facts) {
    const { served, exposure } = facts;
    if (!served)
      return pass(
        `Other content types are refused (${refusalsOf(facts)}).`,
        evidenceOf(facts.tried[1]?.observation, facts.control),
      );
    const severity = exposure.open ? 'medium' : 'low';
    return fail(`The server served a request with ${served.change}.`, {
      ...evidenceOf(served.observation),
      severity,
    });
  },
};
