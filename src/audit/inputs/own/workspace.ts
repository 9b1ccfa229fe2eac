import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileError } from '../../../base/files.js';
import { errored } from '../../../findings/check.js';
import { Inconclusive } from '../../probe.js';
import { Listener, type ListenerOptions } from './listener.js';
import { MarkerFiles } from './marker-files.js';

/** The files and ports that the audit makes for one probe, and that are gone after it. */
export class Workspace {
  readonly #undo: (() => unknown)[] = [];
  readonly #stems: string[] = [];

  static async use<T>(work: (workspace: Workspace) => Promise<T>): Promise<T> {
    const workspace = new Workspace();
    try {
      return await work(workspace);
    } finally {
      // One thing that cannot be removed must not keep the rest.
      for (const undo of workspace.#undo.reverse()) await Promise.allSettled([(async () => undo())()]);
    }
  }

  /** A private folder. */
  temporary(): string {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), 'bulwark-')));
    this.#undo.push(() => rmSync(folder, { recursive: true, force: true }));
    return folder;
  }

  /** A new folder. One that exists is an error, since it would be removed. */
  folder(path: string): string {
    writing(path, () => mkdirSync(path));
    this.#undo.push(() => rmSync(path, { recursive: true, force: true }));
    return path;
  }

  files(folder: string, extensions?: readonly string[]): MarkerFiles {
    const files = new MarkerFiles(folder, extensions);
    this.#stems.push(files.stem);
    // A tool that takes an encoded path literally makes a file in the root, named after one elsewhere.
    this.#undo.push(() => files.remove(this.#stems));
    writing(files.path(), () => files.plant());
    return files;
  }

  async listener(options?: ListenerOptions): Promise<Listener> {
    const listener = await Listener.open(options);
    this.#undo.push(() => listener.close());
    return listener;
  }
}

function writing(path: string, write: () => void): void {
  try {
    write();
  } catch (cause) {
    throw new Inconclusive(
      errored(fileError('file-unwritable', `The audit cannot make ${path}`, cause).message),
    );
  }
}
