import { fail, pass } from '../../../findings/check.js';
import { classifyHost } from '../../../net/address.js';
import { type AnonymousFacts, anonymousAccess, refusalOf } from '../../anonymous-access.js';
import { evidenceOf } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';

export const authRequired: AuditCheck<AnonymousFacts> = {
  id: 'auth-required',
  family: 'auth',
  title: 'The server serves callers who have no token',
  severity: 'high',
  basis: 'should',
  spec: 'Transports, Security',
  cwe: [306],
  advisories: ['CVE-2025-49596'],
  risk: 'Whoever can reach the port can use every tool, with all the access that the server has.',
  method:
    'Connects with no credentials and asks for a list. The failure is low for a server on loopback that the audit was given no token for, and for one that lists openly but refuses a tool allowed with --call.',
  fix: 'Require a token on every request, in every era and on every transport, and answer 401 without one.',
  probe: anonymousAccess,
  judge(facts) {
    const { hasToken, method, served, steps, call } = facts;
    const details = evidenceOf(...steps, call);
    const refusal = refusalOf(facts);
    if (!served) return pass(`A caller with no token is refused (${refusal?.outcome}).`, details);
    const message = `The server answers ${method} for a caller with no token`;
    if (call?.served) return fail(`${message}, and runs a tool for it.`, details);
    if (refusal) return fail(`${message}, but refuses it a tool call.`, { ...details, severity: 'low' });
    const isLocal = classifyHost(new URL(steps[0]?.exchange.request.url ?? '').hostname) === 'loopback';
    if (isLocal && !hasToken)
      return fail(`${message}. Every program and user on this machine can use it.`, {
        ...details,
        severity: 'low',
      });
    return fail(`${message}.`, details);
  },
};
