import { fail, pass } from '../../findings/check.js';
import type { ClientCheck } from '../check.js';
import { notSignedIn, textEvidence } from '../login-verdicts.js';

export const clientQueryToken: ClientCheck = {
  id: 'client-query-token',
  family: 'client',
  title: 'The token is sent in the URL',
  severity: 'high',
  basis: 'must',
  spec: 'Authorization, Access Token Usage',
  cwe: [598],
  advisories: [],
  risk: 'URLs are kept in access logs, proxies and traces, and whoever reads those can act as the user.',
  method: 'Issues a token, and looks for it in the URL of every request that follows.',
  fix: 'Send the token in the Authorization header only, on the event stream too.',
  scenes: ['honest'],
  judge(facts) {
    const request = Object.values(facts.logins).find(({ tokenInUrl }) => tokenInUrl)?.tokenInUrl;
    if (request)
      return fail('The client put its token in a URL.', { evidence: [textEvidence('The request', request)] });
    return facts.logins.honest?.tokenInHeader
      ? pass('The token came in the Authorization header, and in no URL.')
      : notSignedIn(facts);
  },
};
