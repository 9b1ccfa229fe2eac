import {
  COMPARISON_HEADINGS,
  type Comparison,
  comparisonTally,
  NO_LONGER_CHECKED,
  sectionsOf,
} from '../compare.js';
import { transcriptOf } from '../evidence-text.js';
import { type FailureGroup, type Gap, outlineOf } from '../outline.js';
import { acceptanceOf, type Finding, lapseOf, type ReviewedReport } from '../reviewed.js';
import {
  checkFacts,
  type Fact,
  noteText,
  placeOf,
  runOf,
  serverFacts,
  serverTraits,
  subjectOf,
  titleOf,
} from '../wording.js';
import { code, codeBlock, document, inline, list, section, table } from './markdown-text.js';

const ids = (checks: readonly string[]): string => checks.map(code).join(', ');
const gapList = (gaps: Gap[]): string =>
  list(gaps.map(({ checks, reason }) => `${ids(checks)}: ${inline(reason)}`));
const factLine = (facts: Fact[]): string =>
  facts.map(([label, value]) => `${label}: ${inline(value)}.`).join(' ');

function whereOf(finding: Finding, report: ReviewedReport): string {
  const subject = code(subjectOf(finding, report));
  return finding.location ? `${subject} at ${code(placeOf(finding.location))}` : subject;
}

function findingTable(
  findings: Finding[],
  report: ReviewedReport,
  said: (finding: Finding) => string,
): string {
  const rows = findings.map((f) => [f.severity, code(f.check), whereOf(f, report), inline(said(f))]);
  return rows.length > 0 ? table(['Severity', 'Check', 'Where', 'Detail'], rows) : '';
}

function findingBlocks(finding: Finding, report: ReviewedReport): string[] {
  const { severity, message, evidence, fingerprint } = finding;
  const details = [
    '<details><summary>Evidence</summary>',
    evidence.length > 0 ? codeBlock(transcriptOf(evidence)) : '',
    fingerprint ? `Fingerprint: ${code(fingerprint)}` : '',
    '</details>',
  ];
  const said = inline(`${message} ${lapseOf(finding) ?? ''}`);
  return [`**${severity}**, ${whereOf(finding, report)}: ${said}`, ...details];
}

function failureBlocks({ id, check, findings }: FailureGroup, report: ReviewedReport): string[] {
  return [
    `### ${code(id)} ${inline(check?.title ?? '')}`,
    ...findings.flatMap((finding) => findingBlocks(finding, report)),
    check ? `**Fix:** ${inline(check.fix)}\n\n${factLine(checkFacts(check))}` : '',
  ];
}

/** GitHub-flavoured, for a pull request or a job summary. */
export function renderMarkdown(report: ReviewedReport): string {
  const { failures, accepted, errors, unchecked, passed, notApplicable, headline, tally } = outlineOf(report);
  const overview = failures.map(({ id, check, severity, findings }) => [
    severity,
    code(id),
    inline(check?.title ?? ''),
    String(findings.length),
  ]);
  const servers = report.servers.map((server) =>
    [
      `${code(server.name)} (${inline(serverTraits(server))})`,
      ...serverFacts(server).map(([label, value]) => `  - ${label}: ${code(value)}`),
    ].join('\n'),
  );
  const notes = report.notes.map(
    (note) => `${note.incomplete ? '**Incomplete:** ' : ''}${inline(noteText(note))}`,
  );
  return document([
    `# ${inline(titleOf(report))}`,
    `**${headline}** ${tally}`,
    overview.length > 0 ? table(['Severity', 'Check', 'Flaw', 'Findings'], overview) : '',
    ...section(
      '## Findings',
      failures.flatMap((group) => failureBlocks(group, report)),
    ),
    ...section('## Accepted, and still failing', [
      findingTable(accepted, report, (f) => acceptanceOf(f) ?? ''),
    ]),
    ...section('## Ended in error', [gapList(errors)]),
    ...section(
      '## Not checked',
      unchecked.flatMap(({ enable, gaps }) => [inline(enable), gapList(gaps)]),
    ),
    ...section('## Notes', [list(notes)]),
    ...section('## Passed', [ids(passed)]),
    ...section('## Not applicable', [ids(notApplicable)]),
    ...section('## Servers', [list(servers)]),
    `Run: ${inline(runOf(report))}.`,
  ]);
}

export function renderComparisonMarkdown(comparison: Comparison, later: ReviewedReport): string {
  const lost = comparison.noLongerChecked.map(({ check, why }) => ({ checks: [check], reason: why }));
  return document([
    `# ${inline(titleOf(later))}, compared`,
    `**${comparisonTally(comparison)}**`,
    ...sectionsOf(comparison).flatMap(({ kind, findings }) =>
      section(`## ${COMPARISON_HEADINGS[kind]}`, [findingTable(findings, later, ({ message }) => message)]),
    ),
    ...section(`## ${NO_LONGER_CHECKED}`, [gapList(lost)]),
  ]);
}
