import { onFirstUse } from '../../base/on-first-use.js';
import { fail, type Verdict } from '../../findings/check.js';
import { SEVERITIES } from '../../findings/result.js';
import type { PackageVersion } from './advisory.js';
import { advisoriesFor } from './match.js';

const sorter = onFirstUse<typeof import('semver').rsort>('semver/functions/rsort.js');

/** The release that fixes one flaw may have brought another. */
function firstSound(release: PackageVersion): string {
  const [version] = sorter()(advisoriesFor(release).map(({ fixed }) => fixed));
  return version ? firstSound({ ...release, version }) : release.version;
}

/** One failure for all the advisories of a release, as severe as the worst. Nothing if it has none. */
export function advisoryFailure(release: PackageVersion): Verdict | undefined {
  const advisories = advisoriesFor(release);
  if (advisories.length === 0) return undefined;
  const ids = advisories.map(({ id, cve }) => cve ?? id).join(', ');
  const count = advisories.length === 1 ? 'a known advisory' : `${advisories.length} known advisories`;
  const fixed = firstSound(release);
  return fail(`${release.name} ${release.version} has ${count} (${ids}). Upgrade to ${fixed} or later.`, {
    severity: SEVERITIES.findLast((level) => advisories.some(({ severity }) => severity === level)),
    evidence: advisories.map(({ id, summary, fixed, url }) => ({
      kind: 'text',
      label: id,
      text: `${summary}. Fixed in ${fixed}. ${url}`,
    })),
  });
}
