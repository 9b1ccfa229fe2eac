import picocolors from 'picocolors';
import { visible } from '../../base/visible.js';
import type { Severity } from '../../findings/result.js';
import { withoutLogCommands } from '../log-commands.js';
import type { Fact } from '../wording.js';

export interface TerminalOptions {
  color?: boolean;
  /** Lines are wrapped to this many columns. Without it they stay whole, for `grep`. */
  width?: number;
  /** Show every exchange in full, and the message and evidence of every result. */
  verbose?: boolean;
}

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan' | 'magenta';
export type Span = string | readonly [text: string, style: Style];

export const SEVERITY_STYLES: Record<Severity, Style> = {
  critical: 'magenta',
  high: 'red',
  medium: 'yellow',
  low: 'cyan',
  info: 'dim',
};

const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/gu;
const MIN_TEXT_COLUMNS = 16;

function columnsOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : [...text].length + (text.match(WIDE)?.length ?? 0);
}

/** Words with their trailing spaces. A word that no line could hold comes character by character. */
function piecesOf(text: string, room: number): string[] {
  return (text.match(/\S+\s*|\s+/g) ?? []).flatMap((word) =>
    columnsOf(word.trimEnd()) > room ? [...word] : word,
  );
}

/** Text for a terminal. Whatever is written to it is escaped, so a caller cannot forget to. */
export class Screen {
  readonly #lines: string[] = [];
  readonly #colors: ReturnType<typeof picocolors.createColors>;
  readonly #width: number;

  constructor({ color = false, width = Number.POSITIVE_INFINITY }: TerminalOptions) {
    this.#colors = picocolors.createColors(color);
    this.#width = width;
  }

  line(indent: number, ...spans: Span[]): void {
    this.hanging(indent, '', ...spans);
  }

  /** Starts with `label`, and wraps the rest under itself. */
  hanging(indent: number, label: Span, ...spans: Span[]): void {
    const [text, style] = typeof label === 'string' ? [label] : label;
    const margin = ' '.repeat(indent);
    const under = ' '.repeat(text.length);
    this.#wrap(spans, indent + text.length).forEach((row, at) => {
      this.#lines.push(margin + (at === 0 ? this.#paint(text, style) : under) + row);
    });
  }

  /** Marks every row as quoted, so that a server's text cannot pass for ours. */
  quote(indent: number, ...spans: Span[]): void {
    for (const row of this.#wrap(spans, indent + 2))
      this.#lines.push(`${' '.repeat(indent)}${this.#colors.dim('│')} ${row}`.trimEnd());
  }

  facts(indent: number, facts: readonly Fact[]): void {
    const width = Math.max(...facts.map(([label]) => label.length)) + 2;
    for (const [label, value] of facts) this.hanging(indent, [label.padEnd(width), 'dim'], value);
  }

  gap(): void {
    if (this.#lines.at(-1)) this.#lines.push('');
  }

  heading(text: string, style: Style = 'bold'): void {
    this.gap();
    this.line(0, [text, style]);
  }

  toString(): string {
    return `${this.#lines.join('\n')}\n`;
  }

  #paint(text: string, style: Style | undefined): string {
    return style && text ? this.#colors[style](text) : text;
  }

  #wrap(spans: Span[], margin: number): string[] {
    const room = Math.max(this.#width - margin, MIN_TEXT_COLUMNS);
    const rows: string[] = [];
    let row = '';
    let used = 0;
    for (const span of spans) {
      const [raw, style] = typeof span === 'string' ? [span] : span;
      const text = visible(raw);
      let run = '';
      for (const piece of used + columnsOf(text) <= room ? [text] : piecesOf(text, room)) {
        if (used > 0 && used + columnsOf(piece.trimEnd()) > room) {
          rows.push((row + this.#paint(run.trimEnd(), style)).trimEnd());
          [row, run, used] = ['', '', 0];
        }
        run += piece;
        used += columnsOf(piece);
      }
      row += this.#paint(run, style);
    }
    return [...rows, row.trimEnd()].map(withoutLogCommands);
  }
}
