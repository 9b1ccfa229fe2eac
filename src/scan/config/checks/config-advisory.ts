import { type Check, pass, skipped, type Verdict } from '../../../findings/check.js';
import { advisoriesOf, parseRelease } from '../../advisories/match.js';
import { hasTable } from '../../advisories/table.js';
import { advisoryFailure } from '../../advisories/verdict.js';
import type { PackageUse } from '../../launch/packages.js';
import type { ConfigEntry, ConfigFacts } from '../model.js';
import { judgeEntries, placeAt } from '../verdicts.js';

function judgeUse(
  entry: ConfigEntry,
  { ecosystem, name, version, pinned, path }: PackageUse,
): Verdict | Verdict[] {
  if (!hasTable(ecosystem) || advisoriesOf(ecosystem, name).length === 0) return [];
  const place = placeAt(entry, path, name);
  if (!pinned || !version || !parseRelease(version))
    return skipped(
      `Some releases of ${name} have an advisory, and the file does not say which one runs.`,
      'Pin the version.',
      place,
    );
  const verdict =
    advisoryFailure({ ecosystem, name, version }) ??
    pass(`No advisory in the table covers ${name} ${version}.`);
  return { ...verdict, ...place };
}

export const configAdvisory: Check<ConfigFacts> = {
  id: 'config-advisory',
  family: 'config',
  title: 'A configured release has a known advisory',
  severity: 'high',
  basis: 'hardening',
  cwe: [1395],
  advisories: [],
  risk: 'The flaw is public, and the config keeps the client on a release that has it.',
  method:
    'Compares each pinned package with a small table of MCP advisories that ships with this release. A ' +
    'package that is not in the table gets no verdict.',
  fix: 'Pin the fixed release that the finding names, or a later one.',
  judge: (facts) =>
    judgeEntries(facts, 'No configured package is in the table of advisories.', (entry) =>
      entry.launch.packages.flatMap((use) => judgeUse(entry, use)),
    ),
};
