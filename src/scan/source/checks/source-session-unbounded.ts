import type { Check } from '../../../findings/check.js';
import type { CodeFacts } from '../facts.js';
import { type Access, codeAround } from '../flow/frame.js';
import { type Finding, judgeHttp } from './findings.js';
import { sessionWrites } from './tables.js';

const LIMIT =
  /max\w{0,20}(sessions?|transports|connections|clients)|(sessions?|transports?)_?(limit|cap)\b|lru|ttl(cache|_|\b)|[a-z_]ttl/i;
const EXPIRY =
  /idle|expire(?!d? token|[sd]_?(in|at)\b)|evict|\breap|sweep|stale|inactiv|last_?(seen|used|access|activ)|session_?timeout/i;
const TIMER =
  /(setTimeout|setInterval|AfterFunc|call_later|Timer)\([\s\S]{0,400}?(delete|close|clean|remove|pop)/i;

/** A session of the legacy transport ends with its connection, which limits the table. */
function isLegacy(step: Access): boolean {
  const code = codeAround(step);
  return (
    step.stored?.ref?.includes('SSEServerTransport') ||
    (code.includes('SSEServerTransport') && !code.includes('Streamable'))
  );
}

function isCapped({ file, table }: Access): boolean {
  const name = table.replace(/.*\./, '').replaceAll('$', '\\$');
  const size = `(${name}\\)?\\.(size|length|count)|len\\([\\w.]*${name}\\))`;
  return new RegExp(`${size}\\s*(>=?|<)\\s*(?![01]\\b)\\w`, 'i').test(file.code);
}

export const sourceSessionUnbounded: Check<CodeFacts> = {
  id: 'source-session-unbounded',
  family: 'source',
  title: 'The session table has no cap and no expiry',
  severity: 'medium',
  basis: 'hardening',
  cwe: [770, 613],
  advisories: ['CVE-2026-67430'],
  risk: 'Most clients never end their sessions. Each one holds memory for good, a loop of `initialize` exhausts it, and a leaked id never stops working.',
  method:
    "Finds a write to the server's own session table in a file that neither compares the table's size nor shows any expiry. Either one is enough to pass. A table inside an SDK is judged by `source-advisory`.",
  fix: 'End sessions that have been idle for some minutes, and refuse new ones with 503 past a cap. `guard` does both from outside.',
  judge(facts) {
    const firstWrites = new Map(
      sessionWrites(facts)
        .filter((step) => !isLegacy(step))
        .reverse()
        .map((step) => [step.file, step]),
    );
    const findings = [...firstWrites.values()].flatMap((step): Finding[] => {
      if ([LIMIT, EXPIRY, TIMER].some((sign) => sign.test(step.file.code)) || isCapped(step)) return [];
      const message = `\`${step.table}\` gains an entry for each session, with no cap and no expiry.`;
      return [{ step, about: step.table, message }];
    });
    return judgeHttp(facts, findings, 'No session table was seen without a cap or an expiry.');
  },
};
