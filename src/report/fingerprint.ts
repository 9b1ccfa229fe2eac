import { createHash } from 'node:crypto';
import { sep } from 'node:path';
import type { Family } from '../findings/check.js';
import type { Evidence } from '../findings/evidence.js';
import type { Result } from '../findings/result.js';
import type { ReviewedReport } from './reviewed.js';

/** 80 bits, so that a server cannot search for another text that a waiver would also cover. */
const HASH_DIGITS = 20;
export const FINGERPRINT = new RegExp(`^[a-z0-9-]+:[0-9a-f]{${HASH_DIGITS}}$`);

/** These families judge text. The others probe, and their evidence holds fresh markers and timings. */
const JUDGE_TEXT: ReadonlySet<Family> = new Set(['definitions', 'config', 'source']);

/** Drops what differs between two checkouts or two starts of a test server: the folder and the port. */
function portable(text: string): string {
  return text
    .replaceAll(`${process.cwd()}${sep}`, '')
    .replaceAll('\\', '/')
    .replace(/^\.\//, '')
    .replace(/\/\/(?:localhost|127\.0\.0\.1|\[::1\]):\d+/g, '//localhost');
}

/** What a result is about, whatever it says and on whichever line it stands. */
export function identityOf({ check, server = '', subject, location }: Result): string {
  return JSON.stringify([check, ...[server, subject, location?.file ?? ''].map(portable)]);
}

function quoted(evidence: Evidence): unknown {
  if (evidence.kind === 'diff') return evidence.parts;
  return evidence.kind === 'text' ? evidence.text.trim() : null;
}

function contentOf({ message, evidence, digest }: Result, family: Family | undefined): unknown {
  if (family && JUDGE_TEXT.has(family))
    return [portable(message).replace(/\blines? \d+/g, 'line'), evidence.map(quoted), digest];
  // How much a sample gives away varies with the sample. The severity says enough.
  if (evidence.some(({ kind }) => kind === 'samples')) return null;
  // A word with a digit is a measurement or a marker, and the word after it may be its unit.
  return message
    .split(/\s+/)
    .filter((word, at, words) => !/\d/.test(word + (words[at - 1] ?? '')))
    .join(' ');
}

/** Gives a fingerprint to each failure that has none. */
export function withFingerprints(report: ReviewedReport): ReviewedReport {
  const families = new Map(report.checks.map(({ id, family }) => [id, family]));
  const seen = new Map<string, number>();
  const results = report.results.map((result) => {
    if (result.outcome !== 'fail' || result.fingerprint) return result;
    const content = contentOf(result, families.get(result.check));
    const key = JSON.stringify([identityOf(result), result.severity, content]);
    // A second copy of an accepted finding is a new finding.
    const copy = (seen.get(key) ?? 0) + 1;
    seen.set(key, copy);
    const hash = createHash('sha256').update(`${key}${copy}`).digest('hex');
    return { ...result, fingerprint: `${result.check}:${hash.slice(0, HASH_DIGITS)}` };
  });
  return { ...report, results };
}
