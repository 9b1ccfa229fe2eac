import { referencesIn } from '../../../analysis/variables.js';
import { type Check, pass, skipped, type Verdict } from '../../../findings/check.js';
import type { PackageUse } from '../../launch/packages.js';
import type { ConfigEntry, ConfigFacts } from '../model.js';
import { failAt, judgeEntries, placeAt, shown } from '../verdicts.js';

/** These run a project's own files, and `npx` takes them from that project where it has them. */
const PROJECT_TOOL = /^(?:tsx|ts-node|vite-node|nodemon)$/;

const PINS: Partial<Record<PackageUse['ecosystem'], string>> = {
  oci: "Add a release's tag, or better its digest.",
  url: 'Name a commit.',
  pypi: 'Add ==VERSION.',
  conda: 'Add ==VERSION.',
  rubygems: 'Add --version.',
  maven: 'Name a release.',
};

function judgeUse(entry: ConfigEntry, use: PackageUse): Verdict {
  const name = shown(use.name);
  const place = placeAt(entry, use.path, name);
  if (use.pinned) return pass(`${name} is pinned${use.version ? ` to ${use.version}` : ''}.`, place);
  if (referencesIn(use.version ?? use.name).length > 0)
    return skipped(`A variable decides which release of ${name} runs.`, 'Write out the version.', place);
  const state = use.version ? `follows "${shown(use.version)}"` : 'has no version';
  const message = `${name} ${state}, so a new release runs unreviewed. ${PINS[use.ecosystem] ?? 'Add @VERSION.'}`;
  return failAt(entry, use, name, message, PROJECT_TOOL.test(use.name) ? 'low' : undefined);
}

export const configUnpinned: Check<ConfigFacts> = {
  id: 'config-unpinned',
  family: 'config',
  title: 'A package or image is not pinned',
  severity: 'medium',
  basis: 'hardening',
  cwe: [829, 1357],
  advisories: [],
  risk: "Whoever can publish the next release can run code with the user's rights, and gets the server's secrets.",
  method:
    'Reads what `npx`, `pnpm dlx`, `yarn dlx`, `bunx`, `deno run`, `uvx`, `pipx run`, `go run`, `dnx`, `nix run`, ' +
    '`gem exec`, `pixi exec`, `jbang`, `docker run`, `npm install` and `pip install` are told to fetch, also inside ' +
    "shells and wrappers. A pin is one exact release, a commit or a digest. A package's own dependencies can still move.",
  fix: 'Name one release that you have reviewed, and update it on purpose.',
  judge: (facts) =>
    judgeEntries(facts, 'No server is fetched from a registry.', (entry) =>
      entry.launch.packages.map((use) => judgeUse(entry, use)),
    ),
};
