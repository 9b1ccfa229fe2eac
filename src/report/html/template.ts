import { linesOf } from '../evidence-text.js';
import { escapeMarkup } from '../markup.js';

/** Only `html` makes one, so whatever else reaches the page is escaped. */
class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type { Markup };
export type Content = Markup | string | number | false | undefined | readonly Content[];

function textOf(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === 'string') return linesOf(content).map(escapeMarkup).join('\n');
  if (typeof content === 'number') return String(content);
  return content ? content.map(textOf).join('') : '';
}

/**
 * Markup in which every value is text, down to its invisible and bidirectional characters, which HTML
 * libraries let through. Attribute values go in double quotes. The template's own line breaks are dropped.
 */
export function html(template: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(template.map((part, at) => part.replace(/\n\s*/g, '') + textOf(values[at])).join(''));
}
