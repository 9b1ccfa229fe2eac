import { fail, pass, skipped } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type UpstreamFacts, upstreamRequests } from '../probes/upstream.js';

export const authPassthrough: AuditCheck<UpstreamFacts> = {
  id: 'auth-passthrough',
  family: 'auth',
  title: "The caller's token is passed to an upstream API",
  severity: 'high',
  basis: 'must',
  spec: 'Security Best Practices, Token Passthrough',
  cwe: [441, 522],
  advisories: [],
  risk: 'The upstream API receives a token that opens this server. If it accepts that token, callers can go there directly, past every control of this server.',
  method:
    "Listens on loopback in place of the upstream API (--upstream-port), calls the allowed tools, and looks for the owner's token in what arrives. Introspection and token exchange do not count.",
  fix: "Call the upstream with a token that was issued for it: the server's own, or one from a token exchange.",
  probe: upstreamRequests,
  judge({ arrivals, calls }) {
    const place = arrivals.find((arrival) => arrival.place)?.place;
    const witness = (text: string): ReturnType<typeof evidenceOf> =>
      evidenceOf(...calls, { kind: 'text', label: "The audit's listener", text });
    if (place)
      return fail(
        `The server sent the owner's token upstream, in ${place}.`,
        witness(`A request held the token in ${place}.`),
      );
    if (arrivals.length > 0)
      return pass(
        "The server's requests upstream do not hold the owner's token.",
        witness(`Requests received: ${arrivals.length}.`),
      );
    return skipped(
      'No request reached the listener.',
      'Check that the upstream URL has that port, and --call a tool that uses it.',
      evidenceOf(...calls),
    );
  },
};
