import { clip } from '../../base/visible.js';
import type { DiffEvidence, Evidence } from '../../findings/evidence.js';
import { captionOf, evidenceLines, markedPart, replyGist, requestGist } from '../evidence-text.js';
import type { Finding, ReviewedReport } from '../reviewed.js';
import { isAboutTarget, placeOf, subjectOf } from '../wording.js';
import type { Screen, Span } from './screen.js';

const BRIEF = { pieces: 3, lines: 3, characters: 300, context: 40 };

function diffSpans({ parts }: DiffEvidence): Span[] {
  return parts.map(({ change, text }) => {
    if (change !== 'same')
      return [
        markedPart({ change, text: clip(text, BRIEF.characters) }),
        change === 'added' ? 'green' : 'red',
      ];
    return text.length > 3 * BRIEF.context
      ? `${clip(text, BRIEF.context)} ${text.slice(-BRIEF.context)}`
      : text;
  });
}

function writeBrief(screen: Screen, indent: number, evidence: Evidence): void {
  if (evidence.kind === 'exchange') {
    screen.hanging(indent, '- ', `${evidence.label}: `, [
      `${requestGist(evidence)} → ${replyGist(evidence)}`,
      'cyan',
    ]);
    return;
  }
  screen.hanging(indent, '- ', `${evidence.label}:`);
  if (evidence.kind === 'diff') {
    screen.quote(indent + 2, ...diffSpans(evidence));
    return;
  }
  const lines = evidenceLines(evidence).filter((line) => line.trim());
  for (const line of lines.slice(0, BRIEF.lines)) screen.quote(indent + 2, clip(line, BRIEF.characters));
  if (lines.length > BRIEF.lines) screen.quote(indent + 2, '…');
}

export function writeEvidence(screen: Screen, indent: number, evidence: Evidence[], verbose = false): void {
  if (!verbose) {
    // A proof starts with its set-up and ends with its witness, so it is the middle that is left out.
    const more = evidence.length - 2 * BRIEF.pieces;
    evidence.forEach((piece, at) => {
      if (more < 2 || at < BRIEF.pieces || at >= BRIEF.pieces + more) writeBrief(screen, indent, piece);
      else if (at === BRIEF.pieces) screen.line(indent, [`- ${more} more with --verbose`, 'dim']);
    });
    return;
  }
  for (const piece of evidence) {
    screen.hanging(indent, '- ', captionOf(piece));
    for (const line of evidenceLines(piece)) screen.quote(indent + 2, line);
  }
}

/** The subject and its place, or nothing where that would only repeat the head of the report. */
export function subjectSpans(finding: Finding, report: ReviewedReport): Span[] {
  const { location, subject } = finding;
  if (isAboutTarget(finding, report)) return [];
  const place: Span[] = location ? [[`${placeOf(location)}  `, 'cyan']] : [];
  return subject === location?.file ? place : [...place, [`${subjectOf(finding, report)}  `, 'bold']];
}
