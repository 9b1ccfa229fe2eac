import { clip } from '../base/visible.js';
import { Dialer } from '../client/dialer.js';
import { mapStrings } from '../client/redactor.js';
import { resultOf, skipped } from '../findings/check.js';
import { createReport, type Report, type ServerSummary } from '../findings/report.js';
import type { Result } from '../findings/result.js';
import { selectChecks } from '../findings/select.js';
import { connect } from './connect.js';
import { resolveIdentities } from './identities.js';
import { judgeAll } from './judge.js';
import type { AuditOptions } from './options.js';
import { AUDIT_CHECKS } from './registry.js';
import { AuditRun } from './run.js';

const EVIDENCE_CHARACTERS = 1500;
const ABORT_GRACE_MS = 1000;
/** These hold our own words. A server that names a session `medium` must not get a severity redacted. */
const FIXED_FIELDS = new Set(['check', 'outcome', 'severity', 'transport', 'kind', 'actor', 'change']);

/**
 * Audits one server, and ends every session and process that it started, also when `signal` aborts.
 * Throws a `BulwarkError` if it cannot start: a bad option, an unusable token, no MCP server there.
 *
 * @example
 * const report = await audit({
 *   target: 'http://127.0.0.1:3000/mcp',
 *   tokens: { owner: process.env.ALICE_TOKEN, other: process.env.BOB_TOKEN },
 * });
 * const failures = report.results.filter((result) => result.outcome === 'fail');
 */
export async function audit(options: AuditOptions): Promise<Report> {
  options.signal?.throwIfAborted();
  const started = new Date();
  const selected = selectChecks(AUDIT_CHECKS, options);
  const run = new AuditRun(
    options,
    new Dialer(options.target, { ...options, signal: delayed(options.signal) }),
    resolveIdentities(options),
  );
  const target = run.redactor.text(run.dialer.url?.href ?? run.dialer.launch?.command.join(' ') ?? '');
  const results: Result[] = [];
  try {
    await connect(run);
    results.push(...(await judgeAll(run, selected, target)));
  } finally {
    await Promise.all(run.endpoints.map((endpoint) => endpoint.release({ all: true })));
    await run.dialer.close();
  }
  const leftOut = skipped('The check was left out.', 'Change --only or --skip.');
  for (const check of AUDIT_CHECKS)
    if (!selected.has(check)) results.push(resultOf(check, leftOut, { subject: target }));
  if (run.sessionsLeftBehind > 0) {
    run.notes.push({
      message: `The server did not let the audit end ${run.sessionsLeftBehind} of its own sessions. They stay until they expire.`,
    });
  }
  const server = summarise(run, target);
  const notes = [...new Map(run.notes.map((note) => [note.message, note])).values()];
  const redact = (text: string): string => run.redactor.text(text);
  return createReport({
    command: 'audit',
    started,
    checks: AUDIT_CHECKS,
    ...mapStrings({ servers: [server], notes }, redact, FIXED_FIELDS),
    results: results.map(({ evidence, ...result }) => ({
      ...mapStrings({ ...result, server: server.name }, redact, FIXED_FIELDS),
      // Cut only after redacting, so that no part of a secret is left.
      evidence: mapStrings(evidence, (text) => clip(redact(text), EVIDENCE_CHARACTERS), FIXED_FIELDS),
    })),
  });
}

/** A handshake in flight gets a moment to finish, or we would never learn the id of the session to end. */
function delayed(signal: AbortSignal | undefined): AbortSignal {
  const later = new AbortController();
  signal?.addEventListener(
    'abort',
    () => setTimeout(() => later.abort(signal.reason), ABORT_GRACE_MS).unref(),
    { once: true },
  );
  return later.signal;
}

function summarise({ serverName, endpoints }: AuditRun, target: string): ServerSummary {
  const [first] = endpoints;
  const version = first?.listing.serverInfo?.version;
  return {
    name: serverName,
    transport: first?.mode.transport ?? 'unknown',
    target,
    version: version && clip(version, 100),
    revisions: [...new Set(endpoints.map(({ revision }) => revision))],
    capabilities: [
      ...new Set(endpoints.flatMap(({ listing }) => Object.keys(listing.capabilities ?? {}))),
    ].slice(0, 50),
  };
}
