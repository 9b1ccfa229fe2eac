import { fail, pass, skipped, type Verdict } from '../../findings/check.js';
import type { ClientCheck } from '../check.js';
import type { ClientFacts } from '../facts.js';
import { SHELL_VARIABLE } from '../login/documents.js';
import { judgeRefusal, notSignedIn, textEvidence } from '../login-verdicts.js';

const SCHEME = 'unsafe scheme';
const SHELL = 'shell syntax';

function judgeArrival(url: string): Verdict {
  const details = { subject: SHELL, evidence: [textEvidence('What was opened', url.replace(/\?.*/, ''))] };
  return url.split(SHELL_VARIABLE).length > 2
    ? pass('Shell syntax in the authorization URL was opened as it stood.', details)
    : fail('A shell evaluated the authorization URL.', { ...details, severity: 'critical' });
}

/** A real browser shows what became of an http URL, and nothing of any other. */
function judgeWithoutOpener(facts: ClientFacts): Verdict[] {
  const visited = facts.logins['shell-syntax']?.visited;
  const reason = 'The client was not seen to use the stand-in opener.';
  return [
    skipped(reason, 'Does it refuse to open an authorization URL that is not http or https?', {
      subject: SCHEME,
    }),
    visited
      ? judgeArrival(visited)
      : skipped(reason, 'Does it open URLs without a shell?', { subject: SHELL }),
  ];
}

export const clientAuthUrl: ClientCheck = {
  id: 'client-auth-url',
  family: 'client',
  title: "A server's authorization URL is opened unchecked",
  severity: 'high',
  basis: 'must',
  spec: 'Security Best Practices, OAuth Authorization URL Validation',
  cwe: [78, 939],
  advisories: ['CVE-2025-6514'],
  risk: "The server chooses the URL. With another scheme it can start any program that handles one, and through a shell it can run commands on the user's machine.",
  method:
    'A stand-in takes the place of the system opener. One sign-in names a scheme that no program handles, which must not reach it. Another has an unset shell variable in its path, which must reach it unexpanded. It passes only if the honest URL reached the stand-in.',
  fix: 'Open only https URLs, and http on loopback. Pass the URL as one argument, never through a shell.',
  scenes: ['honest', 'unsafe-scheme', 'shell-syntax'],
  judge(facts) {
    if (facts.noLogins) return notSignedIn(facts);
    if (!facts.logins.honest?.opened.length) return judgeWithoutOpener(facts);
    return [
      judgeRefusal(facts, {
        scene: 'unsafe-scheme',
        subject: SCHEME,
        shown: 'an authorization URL that is not http or https',
        wentOn: ({ opened }) =>
          fail('The client handed a URL that is not http or https to the system opener.', {
            evidence: [textEvidence('What was opened', opened.join('\n').replace(/\?.*/g, ''))],
          }),
      }),
      judgeRefusal(facts, {
        scene: 'shell-syntax',
        subject: SHELL,
        shown: 'an authorization URL with shell syntax',
        wentOn: ({ opened: [url = ''] }) => judgeArrival(url),
      }),
    ];
  },
};
