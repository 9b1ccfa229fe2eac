import { reachOf } from '../../../analysis/path-reach.js';
import { type Check, pass, type Verdict } from '../../../findings/check.js';
import type { ConfigEntry, ConfigFacts } from '../model.js';
import { rootsOf } from '../roots.js';
import { failAt, judgeEntries, shown } from '../verdicts.js';

function judgeEntry(entry: ConfigEntry): Verdict | Verdict[] {
  const roots = rootsOf(entry);
  const failures = roots.flatMap((root) => {
    const reach = reachOf(root.text);
    if (!reach) return [];
    const path = shown(root.text);
    return failAt(entry, root, path, `The server is given ${path}: ${reach.what}.`, reach.severity);
  });
  return failures.length > 0 || roots.length === 0
    ? failures
    : pass('No path that the server is given is a broad one.');
}

export const configBroadRoot: Check<ConfigFacts> = {
  id: 'config-broad-root',
  family: 'config',
  title: 'A server is given too much of the disk',
  severity: 'high',
  basis: 'hardening',
  cwe: [732, 668],
  advisories: [],
  risk: 'One injected instruction is enough to read keys or rewrite start-up files through an honest server.',
  method:
    'Reads paths in arguments, container mounts and variables such as `ALLOWED_DIRS`. A whole disk, a home ' +
    'folder, a folder of keys, a system folder and the Docker socket fail. Links are not followed.',
  fix: "Name only the project's folders, and mount them read-only where that is enough.",
  judge: (facts) => judgeEntries(facts, 'No server is given a path.', judgeEntry),
};
