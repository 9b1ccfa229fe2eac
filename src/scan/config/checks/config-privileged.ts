import { type Check, pass, type Verdict } from '../../../findings/check.js';
import type { Severity } from '../../../findings/result.js';
import type { ConfigEntry, ConfigFacts } from '../model.js';
import { failAt, judgeEntries } from '../verdicts.js';

const OPTIONS: readonly (readonly [RegExp, Severity, string])[] = [
  [/^--privileged(?: true)?$|^--use-api-socket$/, 'high', 'gives the container control of the machine'],
  [
    /^--cap-add (?:CAP_)?(?:ALL|SYS_ADMIN|SYS_MODULE|SYS_PTRACE|DAC_READ_SEARCH)$/i,
    'high',
    'gives the container a way out',
  ],
  [/^--(?:pid|ipc|userns) host$/, 'medium', 'shares a namespace of the machine with the container'],
  [
    /^--security-opt (?:seccomp|apparmor)[=:]unconfined$/,
    'medium',
    "lifts the limits on the container's system calls",
  ],
  [/^--net(?:work)? host$/, 'low', 'lets the container reach every service on loopback'],
];

function judgeEntry(entry: ConfigEntry): Verdict | Verdict[] {
  if (entry.command.length === 0) return [];
  const { containerOptions, programs } = entry.launch;
  const failures = [
    ...containerOptions.flatMap((option) => {
      const written = `${option.name} ${option.text}`.trim();
      const [, severity, what] = OPTIONS.find(([pattern]) => pattern.test(written)) ?? [];
      return what ? failAt(entry, option, written, `\`${written}\` ${what}.`, severity) : [];
    }),
    ...programs
      .filter(
        ({ name, args }) =>
          /^(?:sudo|doas|pkexec)$/.test(name) && !(args[0]?.text === '-u' && args[1]?.text !== 'root'),
      )
      .map(({ name, word }) => failAt(entry, word, name, `\`${name}\` starts the server as root.`)),
  ];
  return failures.length > 0 ? failures : pass('The command asks for no extra rights.');
}

export const configPrivileged: Check<ConfigFacts> = {
  id: 'config-privileged',
  family: 'config',
  title: 'A server runs as root, or in an open container',
  severity: 'high',
  basis: 'hardening',
  cwe: [250],
  advisories: [],
  risk: 'A flaw in the server, or a bad release of it, takes the whole machine.',
  method: 'Looks for `sudo`, and for options of `docker run` and `podman run` that lift the isolation.',
  fix: 'Run the server as an ordinary user, and grant the one device, port or folder that it needs.',
  judge: (facts) => judgeEntries(facts, 'No local server is configured.', judgeEntry),
};
