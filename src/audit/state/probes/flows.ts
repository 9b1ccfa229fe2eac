import { handleArguments, roleOf } from '../../../analysis/tool-roles.js';
import { errored, type Verdict } from '../../../findings/check.js';
import { allowedCalls, type Call } from '../../calls.js';
import type { Endpoint } from '../../endpoint.js';
import { evidenceOf } from '../../observation.js';
import { Inconclusive, type Probe, requireHttp, verdictOf } from '../../probe.js';
import { type Confirmation, confirmInferred, confirmWritten } from '../flows/confirm.js';
import { titleOf } from '../flows/flow.js';
import { creatorsAmong } from '../flows/infer.js';
import type { ConfirmedFlow } from '../flows/steps.js';
import { suggestFlows } from '../flows/suggest.js';
import { requiresTask } from './tasks.js';

/** For each flow, the facts of a probe or the reason why there are none. */
export type PerFlow<Facts> = ({ subject: string; facts: Facts } | { subject: string; verdict: Verdict })[];

/** The flows in which the owner can plant a marker and read it back. */
export const flows: Probe<PerFlow<ConfirmedFlow>> = {
  stage: 'session',
  async run(endpoint) {
    const url = requireHttp(endpoint);
    const { options } = endpoint.run;
    const calls = allowedCalls(endpoint).filter(({ tool }) => !requiresTask(tool));
    const found: PerFlow<ConfirmedFlow> = [];
    const attempt = async (
      subject: string,
      expected: boolean,
      confirm: () => Promise<Confirmation>,
    ): Promise<void> => {
      try {
        const { flow, ...rest } = await confirm();
        if (flow) {
          options.onFlow?.(flow);
          found.push({ subject: titleOf(flow), facts: flow });
        } else if (expected) found.push({ subject, verdict: unconfirmed(subject, rest) });
      } catch (error) {
        const verdict = verdictOf(error);
        if (expected || endpoint.run.halted) found.push({ subject, verdict });
      }
    };
    for (const flow of options.flows ?? [])
      await attempt(titleOf(flow), true, async () =>
        confirmWritten(endpoint, await endpoint.session(), flow),
      );
    const creators = calls.length > 1 ? creatorsAmong(calls) : [];
    for (const creator of creators) {
      const others = calls.filter(
        (call) => call !== creator && !(creators.includes(call) && roleOf(call.tool) === 'creates'),
      );
      const confirm = async (): Promise<Confirmation> =>
        confirmInferred(endpoint, await endpoint.session(), creator, others);
      if (others.length > 0) await attempt(creator.tool.name, isExpected(creator, others, creators), confirm);
    }
    if (found.length === 0) throw new Inconclusive(suggestFlows(endpoint.listing.tools, url));
    return found;
  },
};

/** Tools may be allowed for other checks, so only a pair that looks like a flow owes an explanation. */
function isExpected(creator: Call, others: readonly Call[], creators: readonly Call[]): boolean {
  const takesHandle = others.some(({ tool }) => handleArguments(tool).length > 0);
  return roleOf(creator.tool) === 'creates'
    ? takesHandle || others.length === 1
    : takesHandle && creators.length === 1;
}

function unconfirmed(subject: string, { creation, hadCandidate }: Omit<Confirmation, 'flow'>): Verdict {
  const cause = hadCandidate
    ? `The owner could not read a marker back through the handle of ${subject}. Allow a tool that writes text and one that shows it`
    : `The result of ${subject} holds nothing like a handle. Allow the tool that hands one out`;
  return errored(`${cause}, or write the flow down and pass it with --flows.`, evidenceOf(creation));
}

/** A probe that runs once for each confirmed flow. */
export function forEachFlow<Facts>(
  stage: Probe<unknown>['stage'],
  run: (endpoint: Endpoint, flow: ConfirmedFlow) => Promise<Facts>,
): Probe<PerFlow<Facts>> {
  return {
    stage,
    async run(endpoint) {
      const results: PerFlow<Facts> = [];
      for (const entry of await endpoint.gather(flows)) {
        const { subject } = entry;
        if ('verdict' in entry) results.push(entry);
        else
          results.push(
            await run(endpoint, entry.facts).then(
              (facts) => ({ subject, facts }),
              (error) => ({ subject, verdict: verdictOf(error) }),
            ),
          );
        await endpoint.release();
      }
      return results;
    },
  };
}

export function judgeEach<Facts>(
  results: PerFlow<Facts>,
  judge: (facts: Facts) => Verdict | Verdict[],
): Verdict[] {
  return results.flatMap((entry) =>
    ['verdict' in entry ? entry.verdict : judge(entry.facts)]
      .flat()
      .map((verdict) => ({ ...verdict, subject: entry.subject })),
  );
}
