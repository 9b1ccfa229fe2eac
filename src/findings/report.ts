import { PRODUCT } from '../base/product.js';
import { type CheckInfo, infoOf } from './check.js';
import { atLeast, type Location, OUTCOMES, type Result, SEVERITIES, type Severity } from './result.js';

/** `auto` is a remote server whose transport is not stated. */
export type Transport = 'stdio' | 'http' | 'sse' | 'auto' | 'unknown';

export interface ServerSummary {
  name: string;
  transport: Transport;
  /** The URL or command line, redacted. */
  target?: string;
  version?: string;
  /** The protocol revisions in which the server was reached. */
  revisions?: string[];
  /** The names of the capabilities that the server declares. */
  capabilities?: string[];
  /** The rest describes an entry in a client's config. */
  client?: string;
  location?: Location;
  project?: string;
  disabled?: boolean;
  package?: { ecosystem: string; name: string; version?: string };
  bridgesTo?: string;
  /** Names of the variables, headers and folders that the server is given. Never their values. */
  receives?: string[];
  autoApprove?: string[];
}

/** Something worth knowing that is no verdict. */
export interface Note {
  message: string;
  /** An input was read only in part, so a report without failures is not a clean one. */
  incomplete?: boolean;
  location?: Location;
}

export interface Report {
  schemaVersion: 1;
  tool: { name: string; version: string };
  command: 'audit' | 'scan' | 'audit-client';
  startedAt: string;
  durationMs: number;
  servers: ServerSummary[];
  /** Worst first. */
  results: Result[];
  notes: Note[];
  /** Describes every check in `results`. */
  checks: CheckInfo[];
}

export function createReport(
  parts: Pick<Report, 'command' | 'servers' | 'results' | 'notes'> & {
    checks: readonly CheckInfo[];
    started: Date;
  },
): Report {
  return {
    schemaVersion: 1,
    tool: PRODUCT,
    command: parts.command,
    startedAt: parts.started.toISOString(),
    durationMs: Date.now() - parts.started.getTime(),
    servers: parts.servers,
    results: parts.results.toSorted(
      (a, b) =>
        OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome) ||
        SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity),
    ),
    notes: parts.notes,
    checks: parts.checks.map(infoOf),
  };
}

export const EXIT = { clean: 0, failed: 1, couldNotStart: 2, incomplete: 3 } as const;

export function exitCodeOf({ results, notes }: Report, failOn: Severity): number {
  if (results.some((result) => result.outcome === 'fail' && atLeast(result.severity, failOn)))
    return EXIT.failed;
  const incomplete =
    results.some((result) => result.outcome === 'error') || notes.some((note) => note.incomplete);
  return incomplete ? EXIT.incomplete : EXIT.clean;
}
