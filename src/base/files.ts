import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { BulwarkError, codeOf, messageOf } from './errors.js';
import { onFirstUse } from './on-first-use.js';

const atomicWriter = onFirstUse<typeof import('write-file-atomic')>('write-file-atomic');

const MIB = 1024 * 1024;

const CAUSES: Record<string, string> = {
  ENOENT: 'no such file or folder',
  EACCES: 'permission denied',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of the path is not a folder',
  ENOSPC: 'the disk is full',
  EROFS: 'the file system is read-only',
};

export function fileError(code: string, action: string, cause: unknown): BulwarkError {
  return new BulwarkError(code, `${action}: ${CAUSES[codeOf(cause) ?? ''] ?? messageOf(cause)}.`, { cause });
}

/** Reads a file as a browser would: UTF-8, or the encoding that its byte order mark names. */
export async function readTextFile(path: string, maxBytes: number = 16 * MIB): Promise<string> {
  try {
    if ((await stat(path)).size <= maxBytes) return legacyHookDecode(await readFile(path));
  } catch (cause) {
    throw fileError(
      codeOf(cause) === 'ENOENT' ? 'file-missing' : 'file-unreadable',
      `Cannot read ${path}`,
      cause,
    );
  }
  throw new BulwarkError('file-too-large', `${path} is larger than the limit of ${maxBytes / MIB} MiB.`);
}

/** The first bytes of a file, as text. */
export async function readTextStart(path: string, bytes: number): Promise<string> {
  try {
    return legacyHookDecode(await buffer(createReadStream(path, { end: bytes - 1 })));
  } catch (cause) {
    throw fileError('file-unreadable', `Cannot read ${path}`, cause);
  }
}

/** Replaces a file in one step, so that a failure leaves the earlier content whole. */
export async function writeTextFile(path: string, text: string): Promise<void> {
  try {
    await atomicWriter()(path, text);
  } catch (cause) {
    throw fileError('file-unwritable', `Cannot write ${path}`, cause);
  }
}
