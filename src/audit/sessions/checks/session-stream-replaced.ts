import { fail, pass, skipped } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type SecondStreamFacts, secondStream } from '../probes/second-stream.js';

export const sessionStreamReplaced: AuditCheck<SecondStreamFacts> = {
  id: 'session-stream-replaced',
  family: 'sessions',
  title: "A second GET takes over a session's stream",
  severity: 'medium',
  basis: 'hardening',
  cwe: [384, 639],
  advisories: ['CVE-2026-33946'],
  risk: 'Whoever learns a session id can open its stream again and receive what was meant for the first client, which may never notice.',
  method:
    "Opens the session's stream twice as the owner, sends a request, and calls the tools allowed with --call. It fails if the first stream is closed, or if messages reach only the second. The specification allows several streams, so two that both stay open and silent decide nothing.",
  fix: 'Answer 409 to a GET while the session has an open stream.',
  probe: secondStream,
  judge({ first, second, joined, firstClosed, firstStillFed, strayed, request }) {
    if (strayed && !firstStillFed)
      return fail(
        "A second GET took the session's messages from the first stream.",
        evidenceOf(first, second, request, strayed),
      );
    const details = evidenceOf(first, second, request);
    if (firstClosed) return fail('A second GET made the server close the first stream.', details);
    if (!joined) return pass(`A second GET does not get the session's stream (${second.outcome}).`, details);
    if (firstStillFed)
      return pass('A second GET is accepted, and messages still reach the first stream.', details);
    const message =
      'The server holds two streams open and sent nothing on either, so it is not known which would get a message.';
    return skipped(message, 'Add --call with a tool that sends a notification.', details);
  },
};
