/** Each word under the name of the flag before it. `--flag=value` and `NAME=value` are taken apart. */
export function namedWords<Word extends { text: string }>(
  words: readonly Word[],
): (Word & { name: string })[] {
  return words.map((word, index) => {
    const before = words[index - 1]?.text ?? '';
    const isHeader = /^(?:-H|--headers?)$/.test(before);
    const [lead = '', name] = (isHeader ? /^([\w-]+)[:=] */ : /^([\w.-]+)=/).exec(word.text) ?? [];
    const flag = /^--?[\w-]+$/.test(before) && !word.text.startsWith('--') ? before : '';
    return { ...word, name: name ?? flag, text: word.text.slice(lead.length) };
  });
}
