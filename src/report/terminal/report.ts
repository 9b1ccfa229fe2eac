import { groupBy } from '../../base/group.js';
import { type FailureGroup, type Gap, type Outline, outlineOf, type Tone } from '../outline.js';
import { acceptanceOf, type Finding, lapseOf, type ReviewedReport, toleranceOf } from '../reviewed.js';
import { noteText, runOf, serverFacts, serverTraits, titleOf } from '../wording.js';
import { subjectSpans, writeEvidence } from './finding.js';
import { Screen, SEVERITY_STYLES, type Span, type Style, type TerminalOptions } from './screen.js';

/** Further findings of one check get a line each, or only a count if they are below --fail-on. */
const FINDINGS_IN_FULL = 5;

const TONE_STYLES: Record<Tone, Style> = {
  failed: 'red',
  incomplete: 'yellow',
  qualified: 'yellow',
  clean: 'green',
};

interface View {
  screen: Screen;
  report: ReviewedReport;
  verbose: boolean;
}

/** Worst first, with evidence and fix; then what was not checked; the verdict last, where the prompt is. */
export function renderTerminal(report: ReviewedReport, options: TerminalOptions = {}): string {
  const screen = new Screen(options);
  const view = { screen, report, verbose: options.verbose ?? false };
  const outline = outlineOf(report);
  screen.line(0, [titleOf(report), 'bold'], [`  ${runOf(report)}`, 'dim']);
  // An audit's target is part of its title. A scan's servers may be dozens, and the findings come first.
  if (report.command !== 'scan') writeServers(view);
  for (const group of outline.failures) writeFailures(view, group);
  writeAccepted(view, outline.accepted);
  writeGaps(screen, outline);
  if (report.notes.length > 0) screen.heading('Notes');
  for (const note of report.notes)
    screen.hanging(2, '- ', note.incomplete ? ['Incomplete: ', 'yellow'] : '', noteText(note));
  if (report.command === 'scan') writeServers(view, 'Servers');
  if (view.verbose) writeOtherResults(view);
  else writeOtherIds(screen, outline);
  screen.gap();
  screen.line(0, [outline.headline, TONE_STYLES[outline.tone]], ` ${outline.tally}`);
  return screen.toString();
}

function writeServers({ screen, report }: View, heading?: string): void {
  if (heading && report.servers.length > 0) screen.heading(heading);
  for (const server of report.servers) {
    screen.line(2, [server.name, 'bold'], `  ${serverTraits(server)}`);
    screen.facts(4, serverFacts(server));
  }
}

function writeFailures(
  { screen, report, verbose }: View,
  { id, check, severity, findings }: FailureGroup,
): void {
  screen.gap();
  screen.hanging(
    0,
    [`${severity.toUpperCase()}  `, SEVERITY_STYLES[severity]],
    [id, 'bold'],
    `  ${check?.title ?? ''}`,
  );
  const listed = findings.filter(
    (finding, at) => verbose || at < FINDINGS_IN_FULL || !toleranceOf(finding, report),
  );
  for (const [at, finding] of listed.entries()) {
    const head: Span[] = subjectSpans(finding, report);
    if (finding.severity !== severity)
      head.push([`(${finding.severity}) `, SEVERITY_STYLES[finding.severity]]);
    if (at >= FINDINGS_IN_FULL && !verbose) {
      screen.hanging(2, '+ ', ...head, finding.message);
      continue;
    }
    if (head.length > 0) screen.line(2, ...head);
    const indent = head.length > 0 ? 4 : 2;
    screen.line(indent, finding.message);
    writeEvidence(screen, indent, finding.evidence, verbose);
    const lapse = lapseOf(finding);
    if (lapse) screen.line(indent, [lapse, 'yellow']);
    if (finding.fingerprint) screen.line(indent, [`Fingerprint: ${finding.fingerprint}`, 'dim']);
  }
  if (listed.length < findings.length)
    screen.line(2, `+ ${findings.length - listed.length} more below --fail-on. Add --verbose to see them.`);
  if (check) screen.hanging(2, ['Fix: ', 'green'], check.fix);
}

function writeAccepted({ screen, report, verbose }: View, accepted: Finding[]): void {
  if (accepted.length > 0) screen.heading('Accepted, and still failing');
  for (const [why = '', findings] of groupBy(accepted, acceptanceOf)) {
    screen.line(2, why);
    for (const finding of findings) {
      const { check, severity, message, evidence } = finding;
      screen.hanging(
        4,
        '- ',
        `${check} (${severity})  `,
        ...subjectSpans(finding, report),
        verbose ? message : '',
      );
      if (verbose) writeEvidence(screen, 6, evidence, verbose);
    }
  }
}

function writeGaps(screen: Screen, { errors, unchecked }: Outline): void {
  const write = (indent: number, { checks, reason }: Gap): void =>
    screen.hanging(indent, '- ', `${checks.join(', ')}: `, [reason, 'dim']);
  if (errors.length > 0) screen.heading('Ended in error', 'red');
  for (const gap of errors) write(2, gap);
  if (unchecked.length > 0) screen.heading('Not checked', 'yellow');
  for (const { enable, gaps } of unchecked) {
    if (enable) screen.line(2, [enable, 'bold']);
    for (const gap of gaps) write(4, gap);
  }
}

function writeOtherIds(screen: Screen, { passed, notApplicable }: Outline): void {
  screen.gap();
  if (passed.length > 0) screen.hanging(0, ['Passed: ', 'green'], passed.join(', '));
  if (notApplicable.length > 0)
    screen.hanging(0, ['Not applicable: ', 'dim'], [notApplicable.join(', '), 'dim']);
}

function writeOtherResults({ screen, report }: View): void {
  const sections = [
    [
      'Evidence of checks without a verdict',
      (r: Finding) => ['error', 'skipped'].includes(r.outcome) && r.evidence[0],
    ],
    ['Passed', (r: Finding) => r.outcome === 'pass'],
    ['Not applicable', (r: Finding) => r.outcome === 'not-applicable'],
  ] as const;
  for (const [heading, belongs] of sections) {
    const results = report.results.filter(belongs);
    if (results.length > 0) screen.heading(heading);
    for (const result of results) {
      screen.line(2, [`${result.check}  `, 'bold'], ...subjectSpans(result, report), result.message);
      writeEvidence(screen, 4, result.evidence, true);
    }
  }
}
