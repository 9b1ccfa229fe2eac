import type { Fact } from '../wording.js';
import { type Content, html, type Markup } from './template.js';

export function code(text: string): Markup {
  return html`<code>${text}</code>`;
}

/** A sentence in which words in backticks are code. */
export function prose(text: string): Content {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 === 1 ? code(part) : part));
}

export function hint(content: Content): Markup {
  return html`<span class="hint">${content}</span>`;
}

export function factList(facts: readonly Fact[], show: (text: string) => Content): Markup {
  return html`<dl>${facts.map(([label, text]) => html`<dt>${label}</dt><dd>${show(text)}</dd>`)}</dl>`;
}

export function table(kind: string, head: readonly string[], rows: readonly Content[][]): Markup {
  return html`
    <table class="${kind}">
      <thead><tr>${head.map((title) => html`<th>${title}</th>`)}</tr></thead>
      <tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
    </table>`;
}

/** @param tone A severity, an outcome or an answer. The words carry the meaning, and the colour repeats it. */
export function badge(tone: string, words: string = tone): Markup {
  return html`<span class="badge ${tone}">${words}</span>`;
}

export function anchorOf(check: string): string {
  return `check-${check.replace(/[^\w-]/g, '')}`;
}

export function checkLink(id: string): Markup {
  return html`<a href="#${anchorOf(id)}">${code(id)}</a>`;
}
