import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { isSeq, parseDocument as parseYaml } from 'yaml';
import { DocumentError, parseDocument, syntaxOf } from '../analysis/documents/index.js';
import { declarationsOf } from '../audit/state/flows/declarations.js';
import type { Flow } from '../audit/state/flows/flow.js';
import { BulwarkError } from '../base/errors.js';
import { readTextFile, writeTextFile } from '../base/files.js';
import { isObject } from '../base/json.js';
import { visible } from '../base/visible.js';

/** Checks the file before the audit runs. The result adds to its `handles` section, and keeps all else that it holds. */
export async function prepareHandlesFile(file: string): Promise<(flows: readonly Flow[]) => Promise<void>> {
  if ((syntaxOf(file) ?? 'yaml') !== 'yaml')
    throw new BulwarkError('bad-option', '--write-handles writes YAML, so give it a .yaml file.');
  const text = existsSync(file) ? await readTextFile(file) : '';
  const { value = {}, locate } = await parseDocument(file, text);
  const present = isObject(value) ? (value.handles ?? {}) : undefined;
  if (!isObject(present)) throw new DocumentError(locate(['handles']), "this is not a guard's configuration");
  return async (flows) => {
    const document = parseYaml(text);
    if (Object.keys(present).length === 0 && flows.length > 0)
      document.set('handles', document.createNode({}));
    const declarations = declarationsOf(flows);
    for (const [suggested, declaration] of declarations) {
      const makes = (kind: unknown): boolean =>
        isObject(kind) &&
        [kind.created].flat().some((entry) => isObject(entry) && entry.tool === declaration.created[0]?.tool);
      const name = Object.keys(present).find((key) => makes(present[key])) ?? suggested;
      for (const [part, entries] of Object.entries(declaration)) {
        const path = ['handles', name, part];
        if (!isSeq(document.getIn(path))) document.setIn(path, document.createNode([]));
        const known: unknown[] = document.toJS().handles[name][part];
        for (const entry of entries) {
          if (!known.some((other) => isDeepStrictEqual(other, entry)))
            document.addIn(path, document.createNode(entry, { flow: true }));
        }
      }
    }
    if (declarations.size > 0) await writeTextFile(file, document.toString({ lineWidth: 0 }));
    const done =
      declarations.size > 0
        ? `Declared the confirmed flows in ${file}. Add any other tool that takes these handles.`
        : `No flow was confirmed, so ${file} is unchanged.`;
    process.stderr.write(`${visible(done)}\n`);
  };
}
