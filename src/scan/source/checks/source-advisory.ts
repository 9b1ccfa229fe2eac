import { type Check, notApplicable, pass, skipped, type Verdict } from '../../../findings/check.js';
import { parseRelease } from '../../advisories/match.js';
import { advisoryFailure } from '../../advisories/verdict.js';
import type { Dependency } from '../lockfiles/dependency.js';

function verdictOf(dependency: Dependency): Verdict {
  const { name, version, location } = dependency;
  const verdict = parseRelease(version)
    ? (advisoryFailure(dependency) ?? pass(`${name} ${version} has no advisory in the shipped table.`))
    : skipped(`${name} is not held to one release here.`, 'Scan a lock file, or pin the version.');
  return { ...verdict, subject: name, location };
}

export const sourceAdvisory: Check<readonly Dependency[]> = {
  id: 'source-advisory',
  family: 'source',
  title: 'A locked SDK or server release has a known advisory',
  severity: 'high',
  basis: 'hardening',
  cwe: [1395],
  advisories: [],
  risk: "The SDK holds a server's sessions and reads its requests, so its flaws are the server's. Most of them concern only HTTP.",
  method:
    'Reads the releases in npm, Python, Go, Ruby and NuGet lock files and compares them with a shipped table of the official SDKs and some widely used servers. It does not judge whether the flawed code is used, and knows no advisory newer than this release.',
  fix: 'Upgrade to the release that the finding names, and lock it.',
  judge(dependencies) {
    return dependencies.length > 0
      ? dependencies.map(verdictOf)
      : notApplicable('No lock file names a package of the advisory table.');
  },
};
