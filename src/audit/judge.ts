import { messageOf } from '../base/errors.js';
import { errored, resultOf, type Verdict } from '../findings/check.js';
import type { Result } from '../findings/result.js';
import type { Endpoint } from './endpoint.js';
import { type AuditCheck, Inconclusive, STAGES } from './probe.js';
import type { AuditRun } from './run.js';

/** Before `wait`, from where probes have bounds of their own, an audit may take this many slowest replies. */
const TIMEOUTS_PER_AUDIT = 30;

/** Runs each check's probe on each endpoint, stage by stage, and judges what it gathers. */
export async function judgeAll(
  run: AuditRun,
  checks: Iterable<AuditCheck>,
  target: string,
): Promise<Result[]> {
  const deadline = Date.now() + TIMEOUTS_PER_AUDIT * run.dialer.timeoutMs;
  const stageOf = ({ probe }: AuditCheck): number => STAGES.indexOf(probe.stage);
  const results: Result[] = [];
  let cutShort = 0;
  for (const check of [...checks].sort((a, b) => stageOf(a) - stageOf(b))) {
    if (stageOf(check) < STAGES.indexOf('wait') && Date.now() > deadline) {
      run.halt(
        errored(
          'The server answers so slowly that the audit ran out of time. Raise --timeout to give it more.',
        ),
      );
    }
    run.progress(`Checking ${check.id}`);
    const byEndpoint = new Map<Endpoint, Verdict[]>();
    for (const endpoint of check.probe.once ? run.endpoints.slice(0, 1) : run.endpoints) {
      byEndpoint.set(endpoint, await judgeOne(check, endpoint));
    }
    if (
      [...byEndpoint.values()]
        .flat()
        .some((verdict) => verdict === run.halted && verdict.outcome === 'skipped')
    )
      cutShort++;
    results.push(
      ...mergeEras(byEndpoint, target).map((verdict) => resultOf(check, verdict, { subject: target })),
    );
  }
  if (cutShort > 0)
    run.notes.push({
      message: `A rate limit stopped the audit with ${cutShort} of its checks not done.`,
      incomplete: true,
    });
  return results;
}

async function judgeOne(check: AuditCheck, endpoint: Endpoint): Promise<Verdict[]> {
  try {
    return [check.judge(await endpoint.gather(check.probe))].flat();
  } catch (error) {
    endpoint.run.options.signal?.throwIfAborted();
    // One reply of a shape that nobody foresaw must not cost the rest of the report.
    return [
      error instanceof Inconclusive
        ? error.verdict
        : errored(`The check could not be finished: ${messageOf(error)}`),
    ];
  } finally {
    await endpoint.release();
  }
}

/** Says once what holds in every era, names the era where they differ, and drops eras that the check is not about. */
function mergeEras(byEndpoint: Map<Endpoint, Verdict[]>, target: string): Verdict[] {
  const applicable = [...byEndpoint].filter(([, verdicts]) =>
    verdicts.some(({ outcome }) => outcome !== 'not-applicable'),
  );
  const judged = applicable.length > 0 ? applicable : [...byEndpoint].slice(0, 1);
  const gist = (verdicts: Verdict[]): string =>
    JSON.stringify(
      verdicts.map(({ outcome, severity, subject, message }) => [outcome, severity, subject, message]),
    );
  if (new Set(judged.map(([, verdicts]) => gist(verdicts))).size === 1) return judged[0]?.[1] ?? [];
  return judged.flatMap(([{ mode }, verdicts]) => {
    const era = mode.transport === 'sse' ? 'HTTP+SSE' : `${mode.era} era`;
    return verdicts.map((verdict) => ({ ...verdict, subject: `${verdict.subject ?? target} (${era})` }));
  });
}
