import type { DiffEvidence, Evidence, ExchangeEvidence, SamplesEvidence } from '../../findings/evidence.js';
import { captionOf, replyGist, replyLines, requestGist, requestLines } from '../evidence-text.js';
import { ACTORS } from '../wording.js';
import { type Content, html, type Markup } from './template.js';
import { code } from './text.js';

function quotation(caption: Content, text: Content): Markup {
  return html`<figure><figcaption>${caption}</figcaption><pre>${text}</pre></figure>`;
}

function exchangeView(exchange: ExchangeEvidence): Markup {
  return html`
    <details class="exchange">
      <summary>${exchange.label} ${code(`${requestGist(exchange)} → ${replyGist(exchange)}`)}</summary>
      <div class="pair">
        ${quotation(`Request (${ACTORS[exchange.actor].toLowerCase()})`, requestLines(exchange).join('\n'))}
        ${quotation('Reply', replyLines(exchange).join('\n'))}
      </div>
    </details>`;
}

function plotView({ points, label }: SamplesEvidence): Markup {
  const step = 554 / Math.max(points.length - 1, 1);
  const dots = points.map(
    (point, at) =>
      html`<circle cx="${(66 + at * step).toFixed(1)}" cy="${(154 - 142 * point).toFixed(1)}" r="3"/>`,
  );
  return html`
    <figure>
      <figcaption>${label}</figcaption>
      <svg class="plot" viewBox="0 0 640 186" role="img" aria-label="Plot of ${points.length} ids in the order of issue">
        <path d="M56 6V160H630"/>
        <text x="48" y="16" text-anchor="end">highest</text>
        <text x="48" y="158" text-anchor="end">lowest</text>
        <text x="56" y="178">first id</text>
        <text x="630" y="178" text-anchor="end">id ${points.length}</text>
        ${dots}
      </svg>
      <p class="hint">Random ids fill the area. A line or a repeating shape is a pattern. Not every pattern shows.</p>
    </figure>`;
}

function diffView({ label, parts }: DiffEvidence): Markup {
  const marked = parts.map(({ change, text }) => {
    if (change === 'same') return text;
    return change === 'added' ? html`<ins>${text}</ins>` : html`<del>${text}</del>`;
  });
  return quotation(html`${label} (<del>removed</del> <ins>added</ins>)`, marked);
}

export function evidenceView(evidence: Evidence): Markup {
  switch (evidence.kind) {
    case 'exchange':
      return exchangeView(evidence);
    case 'samples':
      return plotView(evidence);
    case 'diff':
      return diffView(evidence);
    case 'text':
      return quotation(captionOf(evidence), evidence.text);
  }
}
