import { secretIn } from '../../../analysis/secrets/conceal.js';
import { isSecretName, looksRandom } from '../../../analysis/secrets/index.js';
import { referencesIn } from '../../../analysis/variables.js';
import { type Check, pass, type Verdict } from '../../../findings/check.js';
import type { ConfigEntry, ConfigFacts } from '../model.js';
import { failAt, judgeEntries, remoteOf, shown } from '../verdicts.js';

function judgeEntry(entry: ConfigEntry): Verdict | Verdict[] {
  const url = remoteOf(entry);
  if (!url) return [];
  const failure = (what: string, severity?: 'low'): Verdict =>
    failAt(entry, url, 'url', `${shown(url.text)} ${what}.`, severity);
  if (secretIn(url)) return failure('carries a credential');
  const parameters = Array.from(url.text.matchAll(/[?&]([\w.-]+)=/g), ([, name = '']) => name);
  if ([...parameters, ...referencesIn(url.text).map(({ name }) => name)].some(isSecretName))
    return failure('will carry a credential once it is filled in', 'low');
  // A UUID in a path is as often a public id.
  const segments = url.text.split(/[/?]/).slice(3);
  if (segments.some((part) => /^[\w=-]{32,}$/.test(part) && !/^[a-f\d]{8}-/i.test(part) && looksRandom(part)))
    return failure('has a long random part, which may be a credential', 'low');
  return pass('The URL carries no credential.');
}

export const configUrlToken: Check<ConfigFacts> = {
  id: 'config-url-token',
  family: 'config',
  title: "A server's URL carries a credential",
  severity: 'medium',
  basis: 'must',
  spec: 'Authorization, Token Requirements',
  cwe: [598],
  advisories: [],
  risk: 'Proxies, servers and clients write URLs to their logs and show them in errors, so the credential spreads.',
  method:
    'Reads the URL of each remote server, also behind a bridge such as `mcp-remote`. A credential that a ' +
    'variable fills in, and a long random part of the path, are `low`.',
  fix: 'Send the credential in the `Authorization` header, or sign in with OAuth. Revoke the one in the URL.',
  judge: (facts) => judgeEntries(facts, 'No remote server is configured.', judgeEntry),
};
