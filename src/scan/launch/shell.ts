import { onFirstUse } from '../../base/on-first-use.js';
import { programName, type Word } from './word.js';

const shellQuote = onFirstUse<typeof import('shell-quote')>('shell-quote');

export interface ShellCommand {
  /** The operator before it, such as `|` or `&&`. */
  after?: string;
  words: Word[];
}

const POSIX_SHELL = /^(?:ba|z|da|k|a|fi)?sh$/;
const POWERSHELL = /^(?:powershell|pwsh)$/;
const INTERPRETER = /^(?:node|bun|deno|python[\d.]*|py|ruby|perl|php)$/;
const OPERATOR = /^(?:\|\|?|&&?|;)$/;
const LAUNCHER = /^(?:npx|npm|pnpm|yarn|bunx|uvx?|pipx|docker|podman|java|go|dotnet|env|cmd|wsl|sudo)$/;

export const isShell = (name: string): boolean =>
  name === 'cmd' || POSIX_SHELL.test(name) || POWERSHELL.test(name);

/** Splits a command line as a shell would, and expands nothing. */
export function commandsIn({ text, path }: Word): ShellCommand[] {
  // In a Windows path a backslash is no escape.
  const escapeWith = /\\[\w.]/.test(text) ? '^' : '\\';
  const tokens = shellQuote().parse(
    text.replace(/\\\r?\n/g, ' ').replace(/\r?\n/g, ' ; '),
    (name) => (name ? `\${${name}}` : '$'),
    {
      escape: escapeWith,
    },
  );
  const commands: ShellCommand[] = [{ words: [] }];
  for (const token of tokens) {
    const word = typeof token === 'string' ? token : 'pattern' in token ? token.pattern : undefined;
    if (word !== undefined) commands.at(-1)?.words.push({ text: word, path });
    else if (typeof token === 'object' && 'op' in token) commands.push({ after: token.op, words: [] });
  }
  return commands;
}

function wordsIn(line: Word): Word[] {
  return commandsIn(line).flatMap(({ after, words }) =>
    after ? [{ ...line, text: after }, ...words] : words,
  );
}

/** The words of a `command` field, which may hold a whole command line, or one path with spaces in it. */
export function splitCommand({ text: untrimmed, path }: Word): Word[] {
  const text = untrimmed.trim();
  const [first = ''] = text.split(/\s/, 1);
  if (first === text && !/^["']/.test(text)) return [{ text, path }];
  const name = programName(first);
  const isProgram = isShell(name) || INTERPRETER.test(name) || LAUNCHER.test(name);
  if (isProgram || /^["']/.test(text) || !/[\\/]/.test(first)) return wordsIn({ text, path });
  // The path ends with a program's extension, or where a flag or another path begins.
  const end = text.search(/(?<=\.(?:exe|cmd|bat|ps1|sh|py|[cm]?js))\s|\s(?:--?\w|[/~]|\.{1,2}\/|[a-z]:\\)/i);
  if (end < 0) return [{ text, path }];
  return [{ text: text.slice(0, end), path }, ...wordsIn({ text: text.slice(end), path })];
}

function joined(words: readonly Word[]): Word | undefined {
  const [first] = words;
  if (!first || words.length === 1) return first;
  const texts = words.map(({ text }) => (/\s/.test(text) && !/["|&;]/.test(text) ? `"${text}"` : text));
  return { text: texts.join(' '), path: first.path };
}

/**
 * What a shell is told to run: one script, or the words of one plain command, which keep their own places.
 * Operators among the arguments of any other program make a script too, since some clients use a shell.
 */
export function shellInput(words: readonly Word[]): Word | Word[] | undefined {
  const name = programName(words[0]?.text ?? '');
  const after = (flag: RegExp): Word[] => {
    const index = words.findIndex(({ text }) => flag.test(text));
    return index < 0 ? [] : words.slice(index + 1);
  };
  if (POSIX_SHELL.test(name)) return after(/^-[a-z]*c[a-z]*$/).find(({ text }) => !text.startsWith('-'));
  if (!isShell(name)) return words.some(({ text }) => OPERATOR.test(text)) ? joined(words) : undefined;
  const flagged = after(name === 'cmd' ? /^\/[ck]$/i : /^-c(?:ommand)?$/i);
  // Windows PowerShell takes a command without a flag.
  const rest = flagged.length > 0 ? flagged : words.slice(1).filter(({ text }) => /^[^-].*\s/.test(text));
  const isPlain = rest.length > 1 && !rest.some(({ text }) => /[|&;(]/.test(text));
  return isPlain ? rest : joined(rest);
}

/** Code that is given on the command line: `node -e CODE`, `python -c CODE`, `powershell -enc BASE64`. */
export function inlineCode(words: readonly Word[]): (Word & { encoded: boolean }) | undefined {
  const name = programName(words[0]?.text ?? '');
  const encoded = POWERSHELL.test(name);
  if (!encoded && !INTERPRETER.test(name)) return undefined;
  const flag = encoded ? /^-(?:e|ec|enc\w*)$/i : /^(?:-[cepr]|--eval|eval)$/;
  // Only before the script's name is a flag the interpreter's own.
  const index = words.findIndex(
    ({ text }, at) =>
      at > 0 && (flag.test(text) || (!encoded && !text.startsWith('-')) || /^-f(?:ile)?$/i.test(text)),
  );
  const code = flag.test(words[index]?.text ?? '') ? words[index + 1] : undefined;
  return code && { ...code, encoded };
}
