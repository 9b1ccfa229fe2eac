import type { OAuthReply } from '../../../auth/send.js';
import { fail, notApplicable, pass, skipped } from '../../../findings/check.js';
import type { AuditCheck } from '../../probe.js';
import { type AuthorizationFacts, authorization } from '../probes/authorization.js';

const BY_HAND = 'Sign in as a new client by hand, and see that you are asked to approve it by name.';

function refusesFraming({ headers }: OAuthReply): boolean {
  const ancestors = /frame-ancestors([^;,]*)/i.exec(String(headers['content-security-policy']))?.[1];
  // Browsers ignore the older header where the policy has this directive.
  return ancestors === undefined
    ? /deny|sameorigin/i.test(String(headers['x-frame-options']))
    : !/\s(\*|https?:)(\s|$)/.test(ancestors);
}

export const authProxyConsent: AuditCheck<AuthorizationFacts> = {
  id: 'auth-proxy-consent',
  family: 'auth',
  title: 'An OAuth proxy asks no consent for each client',
  severity: 'high',
  basis: 'must',
  spec: 'Security Best Practices, Confused Deputy Problem',
  cwe: [441],
  advisories: [],
  risk: "The third party remembers that the user approved the proxy. Anyone can then register a client, send the user a link, and receive the user's token with no question asked.",
  method:
    "With --register, sends a new client's first authorization request and sees where the browser ends: at a third party under the proxy's own client id, back with a code, or on a page that names the client. Such a page must refuse framing (a low failure). It approves nothing, so it cannot see CSRF defences or how consent is remembered.",
  fix: 'Before you forward to the third party, show your own page that names the client and its redirect URI, and remember the answer for each user and client.',
  probe: authorization,
  judge({ authority: { metadata, target }, trial }) {
    if (metadata.registration_endpoint === undefined) {
      return metadata.client_id_metadata_document_supported === true
        ? skipped('New clients come only by metadata document, which the audit cannot host.', BY_HAND)
        : notApplicable('Clients are registered in advance, so a stranger cannot add one.');
    }
    if ('outcome' in trial && trial.evidence) return trial;
    if ('outcome' in trial || trial.name === undefined)
      return skipped('The check needs a client that nobody has approved.', 'Add --register.');
    const { end, location, reply, evidence } = trial.control;
    const details = { evidence };
    if (end === 'returned')
      return fail('A client that was just registered got a code, with no sign-in and no consent.', details);
    if (end === 'page' && reply.text.includes(trial.name)) {
      return refusesFraming(reply)
        ? pass('A new client is named to the user before anything is forwarded.', details)
        : fail('The consent page can be framed by another site, which can lead the user to click it.', {
            ...details,
            severity: 'low',
          });
    }
    const forwardedAs = location?.searchParams.get('client_id');
    if (forwardedAs === trial.client.id)
      return pass("The third party is given the client's own id, so it can ask for each.", details);
    // A separate authorization server may hand sign-in to an identity provider, and ask for consent afterwards.
    if (forwardedAs && URL.parse(String(metadata.authorization_endpoint))?.hostname === target.hostname)
      return fail(
        `A new client's request is forwarded to ${location?.hostname} under the proxy's own client id, with no consent.`,
        details,
      );
    return skipped(
      'The authorization server starts with a sign-in, and any consent comes after it.',
      BY_HAND,
      details,
    );
  },
};
