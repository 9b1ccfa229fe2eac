import { inert } from '../log-commands.js';

/** More backticks than any run in the text, so that the text cannot close its own span or fence. */
function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

export function code(text: string): string {
  const shown = inert(text) || ' ';
  const fence = fenceFor(shown, 1);
  const pad = fence.length > 1 ? ' ' : '';
  return fence + pad + shown + pad + fence;
}

export function codeBlock(lines: readonly string[]): string {
  const text = lines.map(inert).join('\n');
  const fence = fenceFor(text, 3);
  return `${fence}text\n${text}\n${fence}`;
}

/** GitHub makes a link or a notification of these even when they are escaped, but not in code. */
const LIVE_WORD = /:\/\/|www\.|@|#\d/i;

function plain(text: string): string {
  return text.replace(/\S+/g, (word) => {
    // The space keeps the span's backticks apart from those of a span next to it.
    if (LIVE_WORD.test(word))
      return /[.,;]$/.test(word) ? ` ${code(word.slice(0, -1))}${word.at(-1)}` : ` ${code(word)} `;
    return word.replace(/[\\`*_[\]<>&~$#!]/g, '\\$&');
  });
}

/** A sentence that may hold a server's text. Words in backticks stay code, and nothing else is markup. */
export function inline(text: string): string {
  return inert(text)
    .split(/(?<![^\s(])`([^`]+)`(?!`)/)
    .map((part, at) => (at % 2 === 1 ? code(part) : plain(part)))
    .join('')
    .replace(/ {2,}/g, ' ')
    .trim()
    .replace(/^[-+=|:]/, '\\$&')
    .replace(/^(\d+)(?=[.)](?: |$))/, '$1\\');
}

/** Each cell is already Markdown. */
export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const row = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [row(head), row(head.map(() => '---')), ...rows.map(row)].join('\n');
}

export function list(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

/** A heading and its blocks, or nothing where there are none. */
export function section(heading: string, blocks: readonly string[]): string[] {
  return blocks.some(Boolean) ? [heading, ...blocks] : [];
}

export function document(blocks: readonly string[]): string {
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
