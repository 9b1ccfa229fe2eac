import { type Check, pass, type Verdict } from '../../../findings/check.js';
import type { ConfigEntry, ConfigFacts } from '../model.js';
import { failAt, judgeEntries } from '../verdicts.js';

const VERIFIES =
  /(?:tls|ssl)_?(?:reject_?unauthorized|verify)$|verify[-_]?(?:ssl|tls)$|^PYTHONHTTPSVERIFY$|strict[-_]ssl$/i;
const SKIPS = /skip[-_]?(?:tls|ssl)[-_]?verify$|(?:tls|ssl|insecure)[-_]?(?:skip|no)[-_]?verify$/i;

function judgeEntry(entry: ConfigEntry): Verdict | Verdict[] {
  const failures = entry.settings
    .filter(
      ({ name, text }) =>
        (VERIFIES.test(name) && /^(?:0|false|no)$/i.test(text)) ||
        (SKIPS.test(name) && /^(?:1|true|yes)$/i.test(text)),
    )
    .map((setting) =>
      failAt(entry, setting, setting.name, `\`${setting.name}\` turns off the check of TLS certificates.`),
    );
  return failures.length > 0 ? failures : pass('No setting turns off the check of TLS certificates.');
}

export const configTlsOff: Check<ConfigFacts> = {
  id: 'config-tls-off',
  family: 'config',
  title: 'Certificates are not verified',
  severity: 'medium',
  basis: 'hardening',
  cwe: [295],
  advisories: [],
  risk: 'Anyone on the path can pose as the remote end, and so take the credentials or supply the package.',
  method: 'Looks for settings such as `NODE_TLS_REJECT_UNAUTHORIZED=0` and `verifySsl: false` in each entry.',
  fix: 'Remove the setting, and trust your own authority with `NODE_EXTRA_CA_CERTS` or `SSL_CERT_FILE`.',
  judge: (facts) => judgeEntries(facts, 'No server is configured.', judgeEntry),
};
