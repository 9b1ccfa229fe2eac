import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { release } from 'node:os';
import { delimiter, join } from 'node:path';
import { quote } from 'shell-quote';

/** There, libraries open a URL through PowerShell or the Windows API, and PATH has no say. */
export const CAN_STAND_IN = process.platform !== 'win32' && !/microsoft/i.test(release());

const NAME = 'mcp-bulwark-opener';

/** What libraries and hand-written code start by name, on Linux and macOS. */
const OPENERS = [
  ...['open', 'xdg-open', 'gio', 'gnome-open', 'gvfs-open', 'kde-open', 'kde-open5', 'exo-open', 'wslview'],
  ...[
    'sensible-browser',
    'x-www-browser',
    'www-browser',
    'firefox',
    'google-chrome',
    'chromium',
    'chromium-browser',
  ],
];

export interface Opener {
  /** The environment in which a client finds the stand-in. */
  env: NodeJS.ProcessEnv;
  /** The URLs that it has been handed so far. */
  handed(): Promise<string[]>;
}

/** Makes, in a new folder, a program that takes the place of every opener and only writes down its arguments. */
export async function createOpener(folder: string, env: NodeJS.ProcessEnv): Promise<Opener> {
  const record = join(folder, 'handed');
  await mkdir(folder);
  await writeFile(record, '');
  if (CAN_STAND_IN) {
    const script = `#!/bin/sh\nprintf '%s\\n' "$@" >> ${quote([record])}\n`;
    await writeFile(join(folder, NAME), script, { mode: 0o700 });
    await Promise.all(OPENERS.map((name) => symlink(NAME, join(folder, name))));
  }
  // The `open` package runs its own copy of xdg-open, whatever PATH holds. That script turns to BROWSER
  // only on a generic desktop, and with a display it first starts the scheme's real handler.
  const standIn = {
    PATH: `${folder}${delimiter}${env.PATH ?? ''}`,
    BROWSER: NAME,
    XDG_CURRENT_DESKTOP: 'X-Generic',
    DISPLAY: undefined,
    WAYLAND_DISPLAY: undefined,
  };
  return {
    env: { ...env, ...(CAN_STAND_IN && standIn) },
    handed: async () => (await readFile(record, 'utf8')).match(/^[a-z][a-z\d+.-]*:.*(?=\n)/gim) ?? [],
  };
}
