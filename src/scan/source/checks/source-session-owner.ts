import type { Check } from '../../../findings/check.js';
import type { CodeFacts } from '../facts.js';
import { has } from '../flow/value.js';
import { BEST_PRACTICES, type Finding, judgeHttp } from './findings.js';
import { comparesOwner, sessionWrites, tableOf } from './tables.js';

export const sourceSessionOwner: Check<CodeFacts> = {
  id: 'source-session-owner',
  family: 'source',
  title: 'A session is served to any authenticated user',
  severity: 'high',
  basis: 'should',
  spec: `${BEST_PRACTICES}#session-hijacking`,
  cwe: [639, 862],
  advisories: ['CVE-2026-52869', 'CVE-2026-67431'],
  risk: "A user who learns another's session id can call tools in that session, read its stream and end it.",
  method:
    "In a server that tells users apart, finds a lookup in its own session table by the `Mcp-Session-Id` header, with no comparison of identities in the request's handler. A table inside an SDK is judged by `source-advisory`.",
  fix: "Store the token's issuer and subject with the session, compare them on POST, GET and DELETE, and answer 404 where they differ. `guard` does that from outside.",
  judge(facts) {
    const tables = new Set(sessionWrites(facts).map(tableOf));
    const uses = facts.flow.accesses.filter((step) => tables.has(tableOf(step)));
    // A check in one place, such as a middleware, may cover the others.
    const checked = new Set(uses.filter(comparesOwner).map(({ file }) => file));
    const findings = uses.flatMap((step): Finding[] => {
      if (step.stored || !has(step.key, 'session') || has(step.key, 'owner')) return [];
      if (checked.has(step.file) || !facts.servingOf(step.file).hasUsers) return [];
      const message = `\`${step.table}\` is looked up by the session id alone, with no check that the caller opened the session.`;
      return [{ step, about: 'sessions', once: 'file', message }];
    });
    return judgeHttp(facts, findings, 'No session table was seen to be served without a check of the owner.');
  },
};
