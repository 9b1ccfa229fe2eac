import { type Dirent, existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import type { Ignore } from 'ignore';
import { withSlashes } from '../analysis/path-reach.js';
import { codeOf } from '../base/errors.js';
import { readTextFile } from '../base/files.js';
import type { Note } from '../findings/report.js';
import { CLIENT_FOLDER, clientAt } from './config/clients.js';

export interface WalkedFile {
  file: string;
  /** The path below the folder that was walked, with `/`. */
  relative: string;
}

/** The rules of one .gitignore, and its absolute folder. */
interface Rules {
  folder: string;
  matcher: Ignore;
}

/** Other people's code, and the records of version control. */
const PRUNED = /^(?:\.git|\.hg|\.svn|node_modules|\.?venv|site-packages|__pycache__)$/;

async function rulesIn(folder: string): Promise<Rules> {
  const { default: ignore } = await import('ignore');
  return {
    folder,
    matcher: ignore({ ignorecase: false, allowRelativePaths: true }).add(
      await readTextFile(join(folder, '.gitignore')),
    ),
  };
}

/** The nearest file with a matching rule decides (gitignore(5)). */
function isIgnored(rules: readonly Rules[], path: string, isFolder: boolean): boolean {
  for (const { folder, matcher } of rules) {
    const { ignored, unignored } = matcher.test(withSlashes(relative(folder, path)) + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules that `root` inherits in its repository, nearest first. None if they ignore the very folder that was asked for. */
async function inheritedRules(root: string): Promise<Rules[]> {
  const folders: string[] = [];
  for (let folder = root; !existsSync(join(folder, '.git')); folder = dirname(folder)) {
    if (dirname(folder) === folder) return [];
    folders.push(dirname(folder));
  }
  const rules = await Promise.all(
    folders.filter((folder) => existsSync(join(folder, '.gitignore'))).map(rulesIn),
  );
  return isIgnored(rules, root, true) ? [] : rules;
}

/**
 * Lists the files below a folder, in a stable order. What .gitignore names is left out, and no link is
 * followed, except for clients' configs: those are often ignored, or linked from a folder of dotfiles.
 *
 * @param configsOnly Look only at the configs of the folder itself, as if all else were ignored.
 */
export async function walkFolder(
  root: string,
  configsOnly = false,
): Promise<{ files: WalkedFile[]; notes: Note[] }> {
  const top = resolve(root);
  const files: WalkedFile[] = [];
  const notes: Note[] = [];

  async function visit(below: string, inherited: readonly Rules[], hidden: boolean): Promise<void> {
    const folder = join(top, below);
    let children: Dirent[];
    let rules = inherited;
    try {
      children = await readdir(folder, { withFileTypes: true });
      if (children.some((child) => child.name === '.gitignore' && child.isFile()))
        rules = [await rulesIn(folder), ...rules];
    } catch (error) {
      notes.push({
        message: `Cannot read the folder ${join(root, below)} (${codeOf(error)}).`,
        incomplete: true,
      });
      return;
    }
    for (const child of children.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, child.name);
      const next = below ? `${below}/${child.name}` : child.name;
      const isLink = child.isSymbolicLink();
      const isLeftOut = hidden || isLink || isIgnored(rules, path, child.isDirectory());
      const isClientFolder = (isLink || child.isDirectory()) && CLIENT_FOLDER.test(withSlashes(path));
      if (isClientFolder && isLink && below.split('/').includes(child.name)) continue;
      if (isClientFolder || (child.isDirectory() && !isLeftOut && !PRUNED.test(child.name)))
        await visit(next, rules, isLeftOut);
      else if (isLeftOut ? clientAt(path) : child.isFile())
        files.push({ file: join(root, next), relative: next });
    }
  }

  await visit('', await inheritedRules(top), configsOnly);
  return { files, notes };
}
