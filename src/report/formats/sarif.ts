import { isAbsolute, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Sarif from 'sarif';
import { groupBy } from '../../base/group.js';
import { clip, visible, visibleJson } from '../../base/visible.js';
import type { CheckInfo } from '../../findings/check.js';
import type { Location, Severity } from '../../findings/result.js';
import { transcriptOf } from '../evidence-text.js';
import type { RenderOptions } from '../formats.js';
import { inertJson } from '../log-commands.js';
import { worstFirst } from '../outline.js';
import { acceptanceOf, type Finding, type ReviewedReport, reviewedExitCode } from '../reviewed.js';
import { checkFacts, checkProse, noteText, subjectOf } from '../wording.js';
import { inline } from './markdown-text.js';

/** GitHub reads `security-severity` as a CVSS score: low up to 3.9, medium to 6.9, high to 8.9. */
const RATINGS: Record<Severity, { level: Sarif.Result.level; score: string }> = {
  critical: { level: 'error', score: '9.5' },
  high: { level: 'error', score: '8.0' },
  medium: { level: 'warning', score: '5.5' },
  low: { level: 'note', score: '2.0' },
  info: { level: 'note', score: '0.0' },
};
/** GitHub's limit for a rule's descriptions. */
const MAX_DESCRIPTION = 1024;

/** In a message, braces are placeholders (3.11.5) and `[text](target)` is a link (3.11.6). */
function plainMessage(text: string): Sarif.Message {
  return { text: visible(text).replace(/[{}]/g, '$&$&').replaceAll('](', '] (') };
}

/** Relative to the working folder, which code scanning takes as the repository's root. */
function uriOf(file: string): string {
  const path = relative('.', file);
  if (isAbsolute(path) || path.split(sep)[0] === '..') return pathToFileURL(resolve(file)).href;
  return visible(path).split(sep).map(encodeURIComponent).join('/');
}

function physical({ file, line, column }: Location): Sarif.PhysicalLocation {
  return { artifactLocation: { uri: uriOf(file) }, region: { startLine: line, startColumn: column } };
}

/** @param severity GitHub rates rules, not results, so a rule takes the severity of its worst finding. */
function ruleOf(check: CheckInfo, severity: Severity): Sarif.ReportingDescriptor {
  const sections = [...checkProse(check), ...checkFacts(check)];
  const cwe = check.cwe.map((number) => `external/cwe/cwe-${String(number).padStart(3, '0')}`);
  return {
    id: check.id,
    name: check.id,
    shortDescription: { text: clip(check.title, MAX_DESCRIPTION) },
    fullDescription: { text: clip(check.risk, MAX_DESCRIPTION) },
    help: {
      text: sections.map(([label, text]) => `${label}: ${text}`).join('\n\n'),
      markdown: sections.map(([label, text]) => `**${label}:** ${inline(text)}`).join('\n\n'),
    },
    defaultConfiguration: { level: RATINGS[check.severity].level },
    properties: { tags: ['security', check.family, ...cwe], 'security-severity': RATINGS[severity].score },
  };
}

function resultOf(finding: Finding, report: ReviewedReport, anchor: string | undefined): Sarif.Result {
  const { check, severity, server = 'server', fingerprint, baseline } = finding;
  const subject = subjectOf(finding, report);
  // Code scanning refuses a result without a file, and a live server has none.
  const file = anchor ?? `mcp-servers/${clip(server.replace(/[^\w-]+/g, '-'), 100)}`;
  const justification = acceptanceOf(finding);
  return {
    ruleId: check,
    level: RATINGS[severity].level,
    message: plainMessage(`${subject}: ${finding.message}`),
    locations: [
      {
        physicalLocation: physical(finding.location ?? { file, line: 1, column: 1 }),
        logicalLocations: [{ name: visible(subject) }],
      },
    ],
    // The only key by which code scanning follows an alert from run to run.
    partialFingerprints: fingerprint ? { primaryLocationLineHash: fingerprint } : undefined,
    baselineState: baseline && (baseline === 'new' ? 'new' : 'unchanged'),
    suppressions: justification ? [{ kind: 'external', justification: visible(justification) }] : [],
    properties: { severity, evidence: transcriptOf(finding.evidence).map(visible) },
  };
}

function notificationsOf(report: ReviewedReport): Sarif.Notification[] {
  const gaps = report.results.filter(({ outcome }) => outcome === 'error' || outcome === 'skipped');
  return [
    ...gaps.map(
      (gap): Sarif.Notification => ({
        level: gap.outcome === 'error' ? 'error' : 'note',
        associatedRule: { id: gap.check },
        message: plainMessage(`${gap.check} ${gap.outcome}, ${subjectOf(gap, report)}: ${gap.message}`),
      }),
    ),
    ...report.notes.map(
      (note): Sarif.Notification => ({
        level: note.incomplete ? 'error' : 'note',
        message: plainMessage(noteText(note)),
      }),
    ),
  ];
}

/** SARIF 2.1.0. Only failures are results, because code scanning makes an alert of every result. */
export function renderSarif(report: ReviewedReport, { sarifAnchor }: RenderOptions = {}): string {
  const failures = worstFirst(report.results.filter(({ outcome }) => outcome === 'fail'));
  const byCheck = groupBy(failures, ({ check }) => check);
  const rules = report.checks.map((check) => ruleOf(check, (byCheck.get(check.id)?.[0] ?? check).severity));
  const notifications = notificationsOf(report);
  const log: Sarif.Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: report.tool.name, semanticVersion: report.tool.version, rules } },
        columnKind: 'utf16CodeUnits',
        invocations: [
          {
            executionSuccessful: notifications.every(({ level }) => level !== 'error'),
            exitCode: reviewedExitCode(report),
            startTimeUtc: report.startedAt,
            toolExecutionNotifications: notifications,
          },
        ],
        results: failures.map((finding) => resultOf(finding, report, sarifAnchor)),
      },
    ],
  };
  return inertJson(visibleJson(log));
}
