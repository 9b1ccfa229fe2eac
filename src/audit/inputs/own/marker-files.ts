import { lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newMarker } from '../../markers.js';

/** Servers add one of these to a name, or serve nothing else. */
export const EXTENSIONS = ['.txt', '.md', '.json'];

/** Servers add these too. The files are there for them, and are never named in full. */
const ADDED_EXTENSIONS = ['.log', '.csv', '.yaml', '.yml', '.html'];

/** The ending of a file that does not exist. */
export const ABSENT = '-new.txt';

export const newStem = (): string => `bulwark-${newMarker()}`;

/**
 * The audit's files in one folder: `STEM.txt` and its like, and a folder `STEM`. Each holds a marker that is in
 * no path which the audit sends, so an echo never shows it.
 */
export class MarkerFiles {
  readonly folder: string;
  readonly stem: string = newStem();
  readonly #marker = newMarker();
  readonly #content = JSON.stringify({ marker: this.#marker });
  readonly #extensions: ReadonlySet<string>;
  #planted = '';

  constructor(folder: string, extensions: readonly string[] = []) {
    this.folder = folder;
    this.#extensions = new Set([...EXTENSIONS, ...ADDED_EXTENSIONS, ...extensions]);
  }

  /** @param ending What follows the stem, such as an extension. */
  path(ending = ''): string {
    return join(this.folder, this.stem + ending);
  }

  plant(): void {
    mkdirSync(this.path());
    for (const extension of this.#extensions) {
      for (const file of [this.path(extension), join(this.path(), this.#marker + extension)])
        writeFileSync(file, this.#content, { flag: 'wx' });
    }
    this.#planted = this.#state();
  }

  isShownIn(text: string): boolean {
    return text.includes(this.#marker) || text.includes(btoa(this.#content));
  }

  /** Puts back whatever a tool has written, moved or deleted, and says whether there was anything. */
  restore(): boolean {
    if (this.#state() === this.#planted) return false;
    this.remove();
    this.plant();
    return true;
  }

  /** Also removes what a tool has made under a name with a stem in it. Links are not followed. */
  remove(stems: readonly string[] = [this.stem]): void {
    for (const path of this.#entries((name) => stems.some((stem) => name.includes(stem))))
      rmSync(path, { recursive: true, force: true });
  }

  #entries(matches: (name: string) => boolean): string[] {
    return readdirSync(this.folder)
      .filter(matches)
      .map((name) => join(this.folder, name));
  }

  #state(): string {
    const stats = this.#entries((name) => name.startsWith(this.stem)).map((path) => {
      const { ino, size, mode, mtimeMs } = lstatSync(path);
      return [path, ino, size, mode, mtimeMs];
    });
    return stats.sort().join();
  }
}
