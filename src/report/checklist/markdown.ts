import { code, document, inline, list, table } from '../formats/markdown-text.js';
import type { ReviewedReport } from '../reviewed.js';
import { runOf, titleOf } from '../wording.js';
import {
  ANSWERS,
  answerChecklist,
  answerTally,
  CHECKLIST_CAVEAT,
  type Row,
  standingText,
} from './answers.js';

function cellsOf({ question: { id, ask, rule }, answer, standings, next }: Row): string[] {
  return [
    id,
    rule ? `${ask} (${rule})` : ask,
    answer === 'no' ? `**${ANSWERS.no}**` : ANSWERS[answer],
    standings.map((standing) => `${code(standing.check)} ${standingText(standing)}`).join(', '),
    next.map(inline).join(' '),
  ];
}

export function renderChecklist(reports: readonly ReviewedReport[]): string {
  const sections = answerChecklist(reports);
  return document([
    '# MCP security checklist',
    list(reports.map((report) => inline(`${titleOf(report)} (${runOf(report)})`))),
    `**${answerTally(sections.flatMap(({ rows }) => rows))}.** ${CHECKLIST_CAVEAT}`,
    ...sections.flatMap(({ title, rows }) => [
      `## ${title}`,
      table(['Id', 'Question', 'Answer', 'Checks', 'How to find out'], rows.map(cellsOf)),
    ]),
  ]);
}
