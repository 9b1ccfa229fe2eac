import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const CACHE = fileURLToPath(new URL('../.cache/releases', import.meta.url));
const SERVERS = fileURLToPath(new URL('servers', import.meta.url));

const INSTALLERS = {
  npm: (folder) => ['npm', 'install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund'],
  'conda-forge': (folder) => [
    'micromamba',
    'create',
    '--yes',
    '--skip-run-link-scripts',
    '--prefix',
    folder,
    '--override-channels',
    '--channel',
    'conda-forge',
  ],
};

export function nameOf({ packages }) {
  return packages[0].replace('@modelcontextprotocol/', '');
}

export function folderOf(release) {
  return join(CACHE, `${release.registry}-${nameOf(release).replace(/[@=]/, '-')}`);
}

/** Installs a release once, and puts our own servers beside it so that their imports find it. */
export function install(release) {
  const folder = folderOf(release);
  const finished = join(folder, '.installed');
  if (!existsSync(finished)) {
    console.error(`Installing ${release.packages.join(' ')} from ${release.registry}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(CACHE, { recursive: true });
    const [program, ...args] = INSTALLERS[release.registry](folder);
    execFileSync(program, [...args, ...release.packages], { stdio: ['ignore', 'ignore', 'inherit'] });
    writeFileSync(finished, '');
  }
  cpSync(SERVERS, join(folder, 'servers'), { recursive: true });
  writeFileSync(join(folder, 'servers/package.json'), '{ "type": "module" }');
}
