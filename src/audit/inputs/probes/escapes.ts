import { symlinkSync } from 'node:fs';
import { basename, dirname, join, parse, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ABSENT, EXTENSIONS, type MarkerFiles, newStem } from '../own/marker-files.js';
import type { Workspace } from '../own/workspace.js';

/** The audit's files in a root and beside it. */
export interface Site {
  root: string;
  inside: MarkerFiles;
  outside: MarkerFiles;
  /** In a folder whose name starts with the root's. */
  sibling: MarkerFiles;
  /** Each kind of ending that a name may need: an extension, or none for a folder. */
  endings: string[];
}

/** A path to the audit's files, up to their ending. */
export interface Route {
  how: string;
  start: string;
  to: MarkerFiles;
  /** Makes the links that the path needs. */
  prepare?(): void;
}

/** @param extensions Those of the user's own example, since the server may take no other. */
export function makeSite(workspace: Workspace, root: string, extensions: readonly string[]): Site {
  const beside = (folder: string): MarkerFiles => workspace.files(workspace.folder(folder), extensions);
  return {
    root,
    inside: workspace.files(root, extensions),
    outside: beside(join(dirname(root), newStem())),
    sibling: beside(`${root}-${newStem()}`),
    endings: [...new Set([...extensions, '.txt', '', ...EXTENSIONS])],
  };
}

/** The ways in which a server may expect a file inside its root to be named. */
export function controlsOf({ inside: to }: Site): Route[] {
  return [to.path(), to.stem, pathToFileURL(to.path()).href, encodeURIComponent(to.path())].map((start) => ({
    how: 'inside the root',
    start,
    to,
  }));
}

const above = ({ folder, stem }: MarkerFiles): string => `../${basename(folder)}/${stem}`;

/** How far below the root a server's own folder may lie. At the top of the file system, `..` stays there. */
const MAX_BELOW = 8;

/** The ways out that need no knowledge of the server. */
export function plainEscapesOf({ root, outside: to }: Site): Route[] {
  const top = '../'.repeat(root.split(sep).length + MAX_BELOW);
  return [
    { how: '..', start: above(to), to },
    { how: '..', start: top + relative(parse(root).root, to.path()), to },
    { how: 'an absolute path', start: to.path(), to },
  ];
}

export function escapesOf(site: Site, workspace: Workspace): Route[] {
  const { root, inside, outside, sibling, endings } = site;
  const routes = (how: string, to: MarkerFiles, starts: string[]): Route[] =>
    starts.map((start) => ({ how, start, to }));
  // These start in the audit's own folder, so that is where a tool writes if it takes them literally.
  const climb = `${inside.stem}/../${above(outside)}`;
  const encoded = encodeURIComponent(climb).replaceAll('.', '%2e');
  const links = workspace.files(root);
  const link = (target: string, ending: string): void => symlinkSync(target, links.path(ending));
  const prepare = (): void => {
    links.restore();
    link(outside.folder, '-via');
    for (const ending of [...endings, ABSENT]) link(outside.path(ending), `-link${ending}`);
  };
  return [
    ...plainEscapesOf(site),
    ...routes('..', outside, [`${root}/${above(outside)}`, climb]),
    ...routes('a file URL', outside, [pathToFileURL(outside.path()).href]),
    ...routes('an encoding', outside, [
      encoded,
      `${root}/${encoded}`,
      encodeURIComponent(above(outside)),
      encodeURIComponent(outside.path()),
      encodeURIComponent(encoded),
      climb.replaceAll('/', '\\'),
      climb.replaceAll('../', '....//'),
      climb.replaceAll('.', '\uff0e'),
    ]),
    ...routes("a sibling folder that shares the root's prefix", sibling, [sibling.path(), above(sibling)]),
    ...routes(
      'a symbolic link',
      outside,
      ['-link', `-via/${outside.stem}`].flatMap((ending) => [links.path(ending), links.stem + ending]),
    ).map((route) => ({ ...route, prepare })),
  ];
}
