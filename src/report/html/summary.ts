import { type Gap, outlineOf } from '../outline.js';
import type { ReviewedReport } from '../reviewed.js';
import { noteText } from '../wording.js';
import { html, type Markup } from './template.js';
import { badge, checkLink, hint, prose, table } from './text.js';

function gapsView(gaps: Gap[]): Markup {
  const items = gaps.map(
    ({ checks, reason }) =>
      html`<li>${checks.map((id, at) => html`${checkLink(id)}${at < checks.length - 1 ? ',' : ':'} `)}${hint(prose(reason))}</li>`,
  );
  return html`<ul>${items}</ul>`;
}

export function summaryView(report: ReviewedReport): Markup {
  const { tone, headline, tally, failures, errors, unchecked } = outlineOf(report);
  const rows = failures.map(({ id, check, severity, findings }) => [
    badge(severity),
    check && prose(check.title),
    checkLink(id),
    findings.length,
  ]);
  const notes = report.notes.map(
    (note) => html`<li>${note.incomplete && badge('error', 'Incomplete')} ${prose(noteText(note))}</li>`,
  );
  return html`
    <p class="verdict ${tone}"><strong>${headline}</strong> ${tally}</p>
    ${rows.length > 0 && table('overview', ['Severity', 'Flaw', 'Check', 'Findings'], rows)}
    ${errors.length > 0 && html`<h3>Ended in error</h3>${gapsView(errors)}`}
    ${unchecked.length > 0 && html`<h3>Not checked</h3>`}
    ${unchecked.map(({ enable, gaps }) => html`<p class="enable">${prose(enable)}</p>${gapsView(gaps)}`)}
    ${notes.length > 0 && html`<h3>Notes</h3><ul>${notes}</ul>`}`;
}
