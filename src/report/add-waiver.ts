import { existsSync } from 'node:fs';
import { isScalar, isSeq, parseDocument, YAMLSeq } from 'yaml';
import { syntaxOf } from '../analysis/documents/index.js';
import { BulwarkError } from '../base/errors.js';
import { readTextFile, writeTextFile } from '../base/files.js';
import { hasExpired } from './review.js';
import { parseWaivers, type Waiver, waiverSchema } from './waivers.js';

const refuse = (message: string): BulwarkError => new BulwarkError('waiver-invalid', message);

/** Adds a waiver to a YAML file, or renews the one for that finding. Comments stay. */
export async function addWaiver(path: string, given: Waiver): Promise<void> {
  const { data: waiver, error } = waiverSchema.safeParse(given);
  if (!waiver)
    throw refuse(error.issues.map((issue) => `${issue.path.join()}: ${issue.message}.`).join('\n'));
  if (hasExpired(waiver, new Date().toISOString())) throw refuse(`${waiver.expires} is in the past.`);
  if ((syntaxOf(path) ?? 'yaml') !== 'yaml')
    throw refuse(`Only YAML is edited. Add the waiver to ${path} by hand.`);

  const saved = existsSync(path) ? await readTextFile(path) : '';
  const text = saved.trim() ? saved : 'version: 1\nwaivers:\n';
  const waivers = await parseWaivers(path, text);
  const document = parseDocument(text);
  const at = waivers.findIndex(({ finding }) => finding === waiver.finding);
  if (at >= 0) {
    for (const key of ['reason', 'expires'] as const) document.setIn(['waivers', at, key], waiver[key]);
  } else {
    const old = document.get('waivers', true);
    const list = isSeq(old) ? old : new YAMLSeq();
    if (isScalar(old)) list.commentBefore = old.comment;
    list.flow = false;
    list.add(document.createNode(waiver));
    document.set('waivers', list);
  }
  await writeTextFile(path, document.toString({ lineWidth: 0 }));
}
