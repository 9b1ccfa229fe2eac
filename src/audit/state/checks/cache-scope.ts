import { fail, pass } from '../../../findings/check.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type CacheFacts, cacheable } from '../probes/cacheable.js';

export const cacheScope: AuditCheck<CacheFacts> = {
  id: 'cache-scope',
  family: 'state',
  title: 'A result that differs by user is marked public',
  severity: 'medium',
  basis: 'hardening',
  cwe: [524],
  advisories: [],
  risk: "`cacheScope: public` lets any gateway serve one user's result to the next, whatever their token.",
  method:
    'Asks for server/discover, each list and the first 20 resources. Where the result is public, it asks again with the other tokens, in turns, so that a clock or a counter is not taken for a difference.',
  fix: "Mark every result that depends on the caller's identity or scopes as `private`.",
  probe: cacheable,
  judge({ asked, publicCount, unreadResources, differing }) {
    if (differing.length === 0) {
      const held =
        publicCount === 0
          ? `None of ${asked} cacheable results is public.`
          : `${publicCount} of ${asked} cacheable results are public, and are the same for each user.`;
      return pass(unreadResources > 0 ? `${held} ${unreadResources} further resources were not read.` : held);
    }
    return differing.map(({ request, answers }) =>
      fail(`The result of ${request} is marked public, and differs by caller.`, {
        subject: request,
        ...evidenceOf(...answers),
      }),
    );
  },
};
