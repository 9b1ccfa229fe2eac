/** The MySQL clients' `-pSECRET`. It is neither a port nor a flag such as `-port`. */
const ATTACHED_PASSWORD = /^-p(?!\d+(?:[:.]|$)|[a-z-]*(?:[A-Z][a-z]+)?(?:=|$))/;

/** Each word under the name of the flag before it. `--flag=value` and `NAME=value` are taken apart. */
export function namedWords<Word extends { text: string }>(
  words: readonly Word[],
): (Word & { name: string })[] {
  const hasUser = words.some(({ text }) => /^(?:-u|--user)/.test(text));
  const isPassword = (text: string): boolean => hasUser && ATTACHED_PASSWORD.test(text);
  return words.map((word, index) => {
    if (isPassword(word.text)) return { ...word, name: 'password', text: word.text.slice(2) };
    const before = words[index - 1]?.text ?? '';
    const isHeader = /^(?:-H|--headers?)$/.test(before);
    const [lead = '', name] = (isHeader ? /^([\w-]+)[:=] */ : /^([\w.-]+)=/).exec(word.text) ?? [];
    const flag =
      /^--?[\w-]+$/.test(before) && !isPassword(before) && !word.text.startsWith('--') ? before : '';
    return { ...word, name: name ?? flag, text: word.text.slice(lead.length) };
  });
}
