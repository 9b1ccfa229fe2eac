import {
  ANSWERS,
  answerChecklist,
  answerTally,
  CHECKLIST_CAVEAT,
  type Row,
  standingText,
} from '../checklist/answers.js';
import type { ReviewedReport } from '../reviewed.js';
import { type Content, html, type Markup } from './template.js';
import { badge, checkLink, code, hint, prose, table } from './text.js';

function cellsOf({ question, answer, standings, next }: Row): Content[] {
  const checks = standings.map((standing) => {
    const name = standing.outcome === 'absent' ? code(standing.check) : checkLink(standing.check);
    return html`<div>${name} ${standingText(standing)}</div>`;
  });
  return [
    html`<b>${question.id}</b>`,
    html`${prose(question.ask)}<div class="hint">${question.rule}</div>`,
    badge(answer, ANSWERS[answer]),
    [checks, next.map((step) => html`<div class="hint">${prose(step)}</div>`)],
  ];
}

export function checklistView(report: ReviewedReport): Markup {
  const sections = answerChecklist([report]).map(
    ({ title, rows }) => html`
      <details class="card"${rows.some(({ answer }) => answer === 'yes' || answer === 'no') && ' open'}>
        <summary><b class="title">${title}</b> ${hint(answerTally(rows))}</summary>
        ${table('questions', ['Id', 'Question', 'Answer', 'How it is answered'], rows.map(cellsOf))}
      </details>`,
  );
  return html`<p class="hint">${CHECKLIST_CAVEAT}</p>${sections}`;
}
