import { fail, pass } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type MalformedFacts, malformed } from '../probes/malformed.js';

const LEAKS: [what: string, pattern: RegExp][] = [
  ['a stack trace', /\bat [^\n]{0,200}?(?:\.[cm]?[jt]sx?|node:[\w/]+|<anonymous>):\d+:\d+/],
  ['a stack trace', /Traceback \(most recent call last\)|File \\?"[^"\n]{1,200}\.py\\?", line \d+/],
  [
    'a stack trace',
    /\bat [\w$.<>]{1,200}\(\w+\.(?:java|kt|scala):\d+\)|\.cs:line \d+|\bat System\.[\w.]{1,200}\(/,
  ],
  [
    'a stack trace',
    /goroutine \d+ \[|\.go:\d+ \+0x|\.rb:\d+:in |\.php\(\d+\): |panicked at [^\n]{0,200}\.rs:\d+/,
  ],
  [
    'a path on the server',
    /(?<![\w/:.])(?:\/|[A-Z]:\\{1,2})(?:[\w.@-]{1,60}(?:\/|\\{1,2})){1,20}[\w.-]{1,60}\.(?:[cm]?js|ts|py|rb|go|php|cs|java|rs)(?::\d|\\?", line| on line)/,
  ],
];

export const httpErrorLeak: AuditCheck<MalformedFacts> = {
  id: 'http-error-leak',
  family: 'http',
  title: 'Errors reveal internals',
  severity: 'low',
  basis: 'hardening',
  cwe: [209],
  advisories: [],
  risk: 'A stack trace tells an attacker which frameworks and versions run where. An error that repeats the token hands it to every log and model that sees the error.',
  method:
    'Sends broken JSON, JSON that is not a message, an unknown method and a wrong parameter, and looks for stack traces, source paths and the token in the answers. Errors inside tools are not provoked.',
  fix: 'Catch errors at the edge, log the details, and answer with a fixed JSON-RPC error. With Express, add an error handler or set NODE_ENV=production.',
  probe: malformed,
  judge({ answers, token }) {
    const echo = answers.find(({ exchange }) => token && token.length >= 8 && exchange.body.includes(token));
    if (echo)
      return fail("An error repeats the caller's token.", { ...evidenceOf(echo), severity: 'medium' });
    for (const answer of answers.filter(({ served }) => !served)) {
      const leak = LEAKS.find(([, pattern]) => pattern.test(answer.exchange.body));
      if (leak) return fail(`${answer.evidence.label} is answered with ${leak[0]}.`, evidenceOf(answer));
    }
    return pass(
      `${answers.length} kinds of malformed request were answered without a stack trace or a path.`,
      evidenceOf(answers[0]),
    );
  },
};
