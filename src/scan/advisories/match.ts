import type { SemVer } from 'semver';
import { onFirstUse } from '../../base/on-first-use.js';
import type { Advisory, Ecosystem, PackageVersion } from './advisory.js';
import { ADVISORIES } from './table.js';

const parser = onFirstUse<typeof import('semver').parse>('semver/functions/parse.js');

/** PyPI folds case and runs of `-_.` (PEP 503), and NuGet folds case. */
function canonicalName(ecosystem: Ecosystem, name: string): string {
  if (ecosystem === 'pypi') return name.toLowerCase().replace(/[-_.]+/g, '-');
  return ecosystem === 'nuget' ? name.toLowerCase() : name;
}

/** The table's rows for a package, whatever its version. */
export function advisoriesOf(ecosystem: Ecosystem, name: string): readonly Advisory[] {
  const key = canonicalName(ecosystem, name);
  return ADVISORIES[ecosystem].flatMap((row) =>
    row.affects
      .filter(([affected]) => affected === key)
      .map(([, introduced, fixed]) => ({ ...row, introduced, fixed })),
  );
}

/** Reads `v1.2.3`, `1.2`, `1.2.3rc1`, `1.2.3.pre.1` and `1.2.3.post1` alike. Not a range or a tag. */
export function parseRelease(version: string): SemVer | undefined {
  const match = /^v?(\d+(?:\.\d+)*)(?:[-._]?([a-z][\w.-]*)|-([\w.-]+))?(?:\+[\w.-]+)?$/i.exec(version);
  const suffix = match?.[2] ?? match?.[3];
  if (!match?.[1] || suffix?.toLowerCase() === 'x') return undefined;
  const [major = 0, minor = 0, patch = 0] = match[1].split('.').map(Number);
  const release = `${major}.${minor}.${patch}`;
  const parse = parser();
  if (suffix === undefined || /^post/i.test(suffix)) return parse(release) ?? undefined;
  return parse(`${release}-${suffix.toLowerCase()}`) ?? parse(`${release}-0`) ?? undefined;
}

/** The advisories that cover this release. None for a version that is no exact release. */
export function advisoriesFor({ ecosystem, name, version }: PackageVersion): Advisory[] {
  const release = parseRelease(version);
  if (!release) return [];
  // A flaw that a release introduced was in its pre-releases too.
  const first = (introduced: string): string => (introduced.includes('-') ? introduced : `${introduced}-0`);
  return advisoriesOf(ecosystem, name).filter(
    ({ introduced, fixed }) => release.compare(first(introduced)) >= 0 && release.compare(fixed) < 0,
  );
}
