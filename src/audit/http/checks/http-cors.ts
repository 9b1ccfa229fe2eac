import { isSuccess } from '../../../client/exchange.js';
import { fail, pass } from '../../../findings/check.js';
import { evidenceOf, type Observation } from '../../observation.js';
import type { AuditCheck } from '../../probe.js';
import { type CorsFacts, cors } from '../probes/browser.js';

function grantOf({ exchange: { request, headers } }: Observation): 'any' | 'named' | 'cookies' | undefined {
  const allowed = headers['access-control-allow-origin']?.trim();
  // A browser never sends cookies to a wildcard (Fetch, CORS check).
  if (allowed === '*') return 'any';
  if (allowed === undefined || allowed !== request.headers?.origin) return undefined;
  return headers['access-control-allow-credentials'] === 'true' ? 'cookies' : 'named';
}

export const httpCors: AuditCheck<CorsFacts> = {
  id: 'http-cors',
  family: 'http',
  title: 'CORS lets any site read replies',
  severity: 'high',
  basis: 'hardening',
  cwe: [942],
  advisories: [],
  risk: "CORS headers tell the browser which sites may read the server's replies. If they name every site, any page can list and call tools as the user whose browser it runs in.",
  method:
    'Reads the CORS headers of a preflight and of a POST from a foreign Origin. The failure is high where no token is needed, medium where the browser may add cookies, and otherwise low.',
  fix: 'Send no CORS headers unless a browser client needs them. Then name its origins one by one, and never echo the Origin header.',
  probe: cors,
  judge({ served, tried, preflight, exposure }) {
    const post = (served ?? tried[0])?.observation;
    const details = evidenceOf(preflight, post);
    const asked = isSuccess(preflight.exchange.status) ? grantOf(preflight) : undefined;
    const grant = (served && grantOf(served.observation)) ?? asked;
    if (!grant) return pass('CORS grants a foreign site nothing.', details);
    const what =
      grant === 'any'
        ? 'CORS allows every site'
        : `CORS echoes a foreign Origin${grant === 'cookies' ? ' and allows cookies' : ''}`;
    if (!served)
      return fail(`${what}. Only the Origin check keeps such a site out.`, { ...details, severity: 'low' });
    if (!grantOf(served.observation))
      return fail(`${what} in the preflight: a page can send requests, but not read replies.`, {
        ...details,
        severity: exposure.open ? 'medium' : 'low',
      });
    if (exposure.open)
      return fail(
        `${what}, and no token is needed: any web page can use the server and read its replies.`,
        details,
      );
    return fail(`${what}, so any page that has the user's credentials can read replies.`, {
      ...details,
      severity: grant === 'cookies' ? 'medium' : 'low',
    });
  },
};
