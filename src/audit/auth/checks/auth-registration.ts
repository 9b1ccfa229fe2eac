import { fail, pass, skipped } from '../../../findings/check.js';
import type { AuditCheck } from '../../probe.js';
import type { Authority } from '../probes/discovery.js';
import { type RegistrationFacts, unsafeRegistrations } from '../probes/registration.js';

/** No way of registering is required, so the way itself is never a failure. */
function describe({ metadata, revision }: Authority): string {
  const documents = metadata.client_id_metadata_document_supported === true;
  const dynamic = metadata.registration_endpoint !== undefined;
  const ways = [documents && 'by client ID metadata document', dynamic && 'dynamically'].filter(Boolean);
  const advice =
    !documents && revision >= '2025-11-25'
      ? ` Revision ${revision} recommends client ID metadata documents.`
      : '';
  return `Clients register ${ways.join(' or ') || 'only in advance'}.${advice}`;
}

export const authRegistration: AuditCheck<RegistrationFacts> = {
  id: 'auth-registration',
  family: 'auth',
  title: 'Anyone can register an unsafe redirect URI',
  severity: 'medium',
  basis: 'must',
  spec: 'Authorization, Communication Security',
  cwe: [601, 319],
  advisories: [],
  risk: 'A `javascript:` redirect can run in the page that holds the sign-in. A plain HTTP one sends codes across the network in the clear, and is of low severity.',
  method:
    'Reads how clients register. With --register, where that is dynamic, it tries to register a `javascript:` URI and a plain HTTP one that is not on loopback, and deletes what was accepted.',
  fix: 'Accept only redirect URIs that use HTTPS or are on loopback.',
  probe: unsafeRegistrations,
  judge({ authority, tries, controlled }) {
    const ways = describe(authority);
    const described = pass(ways, { evidence: authority.evidence });
    if (authority.metadata.registration_endpoint === undefined) return described;
    const subject = 'dynamic registration';
    if (!tries)
      return [described, skipped('Trying what it accepts creates clients.', 'Add --register.', { subject })];
    const accepted = tries.find((each) => each.accepted);
    if (accepted) {
      const [what, severity] =
        accepted.kind === 'script'
          ? (['a javascript:', 'medium'] as const)
          : (['a plain HTTP', 'low'] as const);
      return fail(`The authorization server registered a client with ${what} redirect URI.`, {
        severity,
        evidence: [accepted.evidence],
      });
    }
    const evidence = tries.map((each) => each.evidence);
    if (controlled) return pass(`${ways} Unsafe redirect URIs are refused.`, { evidence });
    if (tries.every(({ status }) => status === 401 || status === 403))
      return pass(`${ways} A stranger cannot register.`, { evidence });
    return [
      described,
      skipped('A proper client was refused too.', 'Let clients register a loopback redirect URI.', {
        subject,
        evidence,
      }),
    ];
  },
};
