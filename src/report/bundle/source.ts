import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { glob } from 'tinyglobby';
import { BulwarkError } from '../../base/errors.js';
import { hashFiles, type Source } from './manifest.js';

/** What git prints, or `undefined` without git or outside a repository. */
async function git(folder: string, ...args: string[]): Promise<string | undefined> {
  // A repository's own config could name a program as its monitor.
  const safely = ['-c', 'core.fsmonitor=false', '--no-optional-locks', '-C', folder];
  const run = promisify(execFile)('git', [...safely, ...args], { maxBuffer: 256 * 1024 * 1024 });
  return (await run.catch(() => undefined))?.stdout;
}

/** Hashes the files that git tracks in a folder or, if it tracks none, all but dot files and node_modules. */
export async function describeSource(folder: string): Promise<Source> {
  const tracked = (await git(folder, 'ls-files', '-z'))?.split('\0').filter(Boolean) ?? [];
  const paths =
    tracked.length > 0
      ? tracked
      : await glob('**', { cwd: folder, ignore: '**/node_modules/**', followSymbolicLinks: false });
  const files = await hashFiles(folder, paths.sort());
  if (files.length === 0) {
    throw new BulwarkError('source-empty', `There is no file to hash in ${folder}.`, {
      nextStep: "Give --bundle-source the folder that holds the server's code.",
    });
  }
  if (tracked.length === 0) return { files };
  const commit = (await git(folder, 'rev-parse', '--verify', 'HEAD'))?.trim();
  return { commit, dirty: (await git(folder, 'status', '--porcelain', '--', '.')) !== '', files };
}
