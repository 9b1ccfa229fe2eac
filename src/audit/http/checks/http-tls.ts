import { fail, notApplicable, pass, skipped } from '../../../findings/check.js';
import type { AuditCheck } from '../../probe.js';
import { type TlsFacts, tls } from '../probes/tls.js';

export const httpTls: AuditCheck<TlsFacts> = {
  id: 'http-tls',
  family: 'http',
  title: 'Traffic is not protected by current TLS',
  severity: 'medium',
  basis: 'hardening',
  cwe: [319, 326],
  advisories: [],
  risk: 'Anyone on the path can read tokens, session ids and results, and can change tool definitions on their way to the model.',
  method:
    'Plain HTTP fails anywhere but on loopback, and is high if it carries a token. With HTTPS, the audit offers only TLS 1.0 and 1.1, which RFC 8996 forbids. An untrusted certificate stops the audit before it starts.',
  fix: 'Serve HTTPS only, with TLS 1.2 or later.',
  probe: tls,
  judge(facts) {
    if (!facts.secure) {
      if (facts.place === 'loopback')
        return notApplicable('The server is reached over loopback. Audit its public URL for this.');
      if (facts.sendsToken) return fail('The server takes tokens over plain HTTP.', { severity: 'high' });
      return fail('The server is served over plain HTTP.');
    }
    if (facts.obsolete) return fail(`The server agreed to ${facts.obsolete}.`);
    if (!facts.canOffer)
      return skipped('This build of Node cannot offer TLS 1.1.', 'Run the audit on an official build.');
    return pass('The certificate is trusted, and TLS below 1.2 is refused.');
  },
};
