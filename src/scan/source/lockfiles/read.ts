import { parseDocument } from '../../../analysis/documents/index.js';
import { positionsIn } from '../../../analysis/documents/positions.js';
import type { Ecosystem } from '../../advisories/advisory.js';
import { advisoriesOf } from '../../advisories/match.js';
import type { Dependency, Entry } from './dependency.js';
import * as documents from './documents.js';
import * as texts from './texts.js';

type Format = { name: RegExp; ecosystem: Ecosystem } & (
  | { isJson: true; read: documents.DocumentReader }
  | { isJson?: false; read: texts.TextReader }
);

const FORMATS: readonly Format[] = [
  {
    name: /\/(package-lock|npm-shrinkwrap)\.json$/,
    ecosystem: 'npm',
    isJson: true,
    read: documents.readPackageLock,
  },
  { name: /\/pnpm-lock\.yaml$/, ecosystem: 'npm', read: texts.readPnpmLock },
  { name: /\/bun\.lock$/, ecosystem: 'npm', isJson: true, read: documents.readBunLock },
  { name: /\/yarn\.lock$/, ecosystem: 'npm', read: texts.readYarnLock },
  {
    name: /\/((uv|poetry|pdm)\.lock|pylock\.toml)$/,
    ecosystem: 'pypi',
    read: texts.readPythonLock,
  },
  { name: /\/Pipfile\.lock$/, ecosystem: 'pypi', isJson: true, read: documents.readPipfileLock },
  { name: /requirements([^/]*|\/[^/]+)\.txt$/, ecosystem: 'pypi', read: texts.readRequirements },
  { name: /\/go\.mod$/, ecosystem: 'go', read: texts.readGoMod },
  { name: /\/(Gemfile\.lock|gems\.locked)$/, ecosystem: 'rubygems', read: texts.readGemfileLock },
  { name: /\/packages\.lock\.json$/, ecosystem: 'nuget', isJson: true, read: documents.readNugetLock },
  { name: /\.csproj$|\/Directory\.(Packages|Build)\.props$/, ecosystem: 'nuget', read: texts.readMsbuild },
];

export function lockFormatOf(path: string): Format | undefined {
  const slashed = `/${path.replaceAll('\\', '/')}`;
  return FORMATS.find(({ name }) => name.test(slashed));
}

/**
 * The releases in a lock file of the packages that the advisory table knows, each once.
 *
 * @throws DocumentError
 */
export async function readLockFile(file: string, text: string, format: Format): Promise<Dependency[]> {
  const { ecosystem } = format;
  const known = <Place>(
    entries: Entry<Place>[],
    locate: (at: Place) => Dependency['location'],
  ): Dependency[] => {
    const releases = new Map<string, Dependency>();
    for (const { name, version, at } of entries) {
      if (advisoriesOf(ecosystem, name).length > 0 && !releases.has(`${name} ${version}`))
        releases.set(`${name} ${version}`, { ecosystem, name, version, location: locate(at) });
    }
    return [...releases.values()];
  };
  if (!format.isJson) return known(format.read(text), positionsIn(file, text));
  const { value, locate } = await parseDocument(file, text, {
    syntax: 'json',
    allowRepeatedKeys: true,
  });
  return known(format.read(value), (at) => locate(at, 'key'));
}
