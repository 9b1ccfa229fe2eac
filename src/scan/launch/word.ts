import type { DocumentPath } from '../../analysis/documents/index.js';

/** A piece of text from a config, with the place of the value that holds it. */
export interface Word {
  text: string;
  path: DocumentPath;
}

/** A value with the variable, header, field or flag that it belongs to. */
export interface Setting extends Word {
  name: string;
}

/** `C:\Tools\NPX.cmd` and `/usr/bin/npx` are both `npx`. */
export function programName(program: string): string {
  const name = program.split(/[\\/]/).at(-1) ?? '';
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\.(?:exe|cmd|bat|ps1)?$|-cli\.js$/, '');
}

/** Splits the options at the start of `words` from the first operand and all that follows it. */
export function leadingOptions(
  words: readonly Word[],
  takesValue: (flag: string) => boolean,
): { options: Setting[]; rest: Word[] } {
  const options: Setting[] = [];
  let index = 0;
  for (let word = words[0]; word?.text.startsWith('-'); word = words[index]) {
    index++;
    if (word.text === '--') break;
    const [, name = word.text, attached] = /^(-[\w-]+)=(.*)$/s.exec(word.text) ?? [];
    const value = attached === undefined && takesValue(name) ? words[index++] : undefined;
    options.push({ name, text: attached ?? value?.text ?? '', path: (value ?? word).path });
  }
  return { options, rest: words.slice(index) };
}
