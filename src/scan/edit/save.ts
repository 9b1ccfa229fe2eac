import { constants, copyFile, mkdir, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { findSecrets } from '../../analysis/secrets/index.js';
import { BulwarkError } from '../../base/errors.js';
import { fileError } from '../../base/files.js';
import { userFolder } from '../../pins/paths.js';

/** Encodes text as the file was encoded, with its byte order mark. */
function encodedLike(original: Buffer, text: string): Buffer {
  const mark = /^(?:efbbbf|fffe|feff)/.exec(original.toString('hex', 0, 3))?.[0];
  const bytes = Buffer.from(mark ? `\ufeff${text}` : text, mark?.length === 4 ? 'utf16le' : 'utf8');
  return mark === 'feff' ? bytes.swap16() : bytes;
}

/** A config with secrets is often kept out of version control by its name, which a copy beside it would not be. */
async function backUp(file: string, text: string): Promise<string> {
  const folder = findSecrets(text).length > 0 ? join(userFolder(), 'backups') : dirname(file);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const backup = join(folder, `${basename(file)}.${new Date().toISOString().replace(/\D/g, '')}.bak`);
  await copyFile(file, backup, constants.COPYFILE_EXCL);
  return backup;
}

/**
 * Replaces a config's text in one step, after copying it. Its encoding, permissions and links stay.
 *
 * @returns The path of the copy.
 */
export async function saveConfig(file: string, before: string, after: string): Promise<string> {
  const refuse = (cause: unknown): never => {
    throw fileError('file-unwritable', `Cannot write ${file}`, cause);
  };
  const original = await readFile(file).catch(refuse);
  if (!original.equals(encodedLike(original, before))) {
    throw new BulwarkError(
      'config-changed',
      `${file} was left as it is: it has changed since it was read, or is not UTF-8 or UTF-16.`,
    );
  }
  const backup = await backUp(file, before).catch(refuse);
  await writeFileAtomic(file, encodedLike(original, after)).catch(refuse);
  return backup;
}
