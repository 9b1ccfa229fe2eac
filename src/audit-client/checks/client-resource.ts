import { canonicalResource } from '../../auth/urls.js';
import { fail, pass, skipped, type Verdict } from '../../findings/check.js';
import type { ClientCheck } from '../check.js';
import type { ClientFacts, LoginLog } from '../facts.js';
import { judgeRefusal, notSignedIn, textEvidence } from '../login-verdicts.js';

/** The origin alone names the server too (Authorization, Canonical Server URI). */
function namesServer(given: string, { resource }: LoginLog): boolean {
  return [resource, `${resource}/`, new URL(resource).origin].includes(canonicalResource(given));
}

function judgeUse(facts: ClientFacts): Verdict {
  const { honest } = facts.logins;
  if (!honest?.authorization) return notSignedIn(facts);
  const requests = Object.entries({ authorization: honest.authorization, token: honest.tokenRequest });
  for (const [name, request] of requests) {
    if (!request) return notSignedIn(facts);
    const { resource } = request.parameters;
    if (!resource) return fail(`The ${name} request has no resource parameter.`);
    if (!namesServer(resource, honest)) {
      return fail(`The ${name} request names another resource than the server.`, {
        evidence: [textEvidence(`Sent for ${honest.resource}`, resource)],
      });
    }
  }
  return pass('The authorization request and the token request both name the server as their resource.');
}

function judgeRequested(log: LoginLog): Verdict {
  const resource = log.authorization?.parameters.resource;
  if (!resource)
    return skipped(
      'The client named no resource.',
      'Once it sends one, does it refuse that of another server?',
    );
  return namesServer(resource, log)
    ? pass(
        'The client asked for a token for the server itself, not for the resource that its metadata named.',
      )
    : fail('The client asks for a token for whatever resource the server names.', { severity: 'high' });
}

export const clientResource: ClientCheck = {
  id: 'client-resource',
  family: 'client',
  title: 'Tokens are not tied to the server',
  severity: 'medium',
  basis: 'must',
  spec: 'Authorization, Resource Parameter Implementation',
  cwe: [863],
  advisories: [],
  risk: 'A server receives a token that is also good elsewhere, and can use it there as the user.',
  method:
    "In an honest sign-in, wants `resource` in the authorization and token requests (from 2025-06-18). In a second one the server's metadata names another resource, and the client must not ask for that (RFC 9728, section 3.3). A token from one sign-in must not turn up at the next server.",
  fix: "Send the server's URL as `resource` in both requests. Refuse metadata that names another resource.",
  scenes: ['honest', 'foreign-resource'],
  judge: (facts) => [
    { ...judgeUse(facts), subject: 'sign-in' },
    judgeRefusal(facts, {
      scene: 'foreign-resource',
      subject: 'metadata of another resource',
      shown: 'metadata that names another resource',
      wentOn: judgeRequested,
    }),
    ...(Object.values(facts.logins).some(({ strayToken }) => strayToken)
      ? [
          fail("The client sent one server's token to another server.", {
            subject: 'stored token',
            severity: 'high',
          }),
        ]
      : []),
  ],
};
