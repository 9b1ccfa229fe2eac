import { isObject, type JsonObject } from '../../../base/json.js';
import { errored, notApplicable, skipped } from '../../../findings/check.js';
import { answersTo } from '../../answers.js';
import { type Call, callTool } from '../../calls.js';
import { type Endpoint, type Session, WHO } from '../../endpoint.js';
import { newMarker } from '../../markers.js';
import { evidenceOf, type Observation, textOf } from '../../observation.js';
import { Inconclusive, type Probe, requireHttp } from '../../probe.js';
import { resultOf } from '../flows/steps.js';
import { type Alteration, alterationsOf } from './alterations.js';
import { firstResults, type MarkedCall, marked, openCapable } from './marked-call.js';

/** A call that has been answered with `input_required`, and can be retried. */
interface Pending {
  call: MarkedCall;
  first: Observation;
  state: string;
}

export interface Retry {
  first: Observation;
  retry: Observation;
  /** The call went on from where the state left it. */
  accepted: boolean;
}

interface Ground {
  call: Call;
  /** The owner's honest retry. */
  control: Retry;
  madeUp: Retry;
  /** A made-up state does as well as a real one. */
  ignoresState: boolean;
}

async function begin(endpoint: Endpoint, session: Session, allowed: Call): Promise<Pending> {
  const call = marked(allowed);
  const first = await callTool(
    endpoint,
    session,
    `The owner calls ${call.tool.name}, and is asked for input`,
    call,
  );
  const state = resultOf(first).requestState;
  if (typeof state !== 'string')
    throw new Inconclusive(errored(`${call.tool.name} gave no requestState this time.`, evidenceOf(first)));
  endpoint.run.redactor.add(state, '[requestState]');
  return { call, first, state };
}

async function resume(
  endpoint: Endpoint,
  session: Session,
  { call, first, state }: Pending,
  how: string,
): Promise<Retry> {
  const asked = resultOf(first);
  const more = { requestState: state, inputResponses: answersTo(asked) };
  const retry = await callTool(
    endpoint,
    session,
    `${WHO[session.identity.actor]} retries, sending the state ${how}`,
    { ...call, more },
  );
  if (retry.exchange.failure) await endpoint.control(session);
  // A server may also refuse by starting over with its first question.
  const questionsOf = ({ inputRequests }: JsonObject): string =>
    Object.keys(isObject(inputRequests) ? inputRequests : {}).join();
  const got = resultOf(retry);
  const startedOver = got.resultType === 'input_required' && questionsOf(got) === questionsOf(asked);
  return { first, retry, accepted: retry.served && !startedOver };
}

const REFUSAL =
  /invalid|expired|tamper|unknown|not found|mismatch|denied|reject|refus|forbid|unauthori|fail|error|not valid|cannot|another/i;

/** A result without what differs from call to call: markers, ids and numbers. */
function gistOf({ retry }: Retry): string {
  const { resultType, content, structuredContent } = resultOf(retry);
  return JSON.stringify([resultType, content, structuredContent]).replace(/[\w-]*\d[\w-]*/g, '#');
}

/** A server may refuse in an ordinary result. Then it reads like the answer to a made-up state, or says so. */
function likeControl(tried: Retry, { control, madeUp }: Pick<Ground, 'control' | 'madeUp'>): Retry {
  const gist = gistOf(tried);
  const isRefusal =
    gist === gistOf(madeUp) || (REFUSAL.test(textOf(tried.retry)) && !REFUSAL.test(textOf(control.retry)));
  return { ...tried, accepted: tried.accepted && (gist === gistOf(control) || !isRefusal) };
}

const ground: Probe<Ground> = {
  stage: 'call',
  async run(endpoint) {
    requireHttp(endpoint);
    if (endpoint.mode.era !== 'modern' || endpoint.listing.tools.length === 0) {
      throw new Inconclusive(
        notApplicable('Only tools of revision 2026-07-28 are checked for a requestState.'),
      );
    }
    const { call } =
      (await endpoint.gather(firstResults)).find(({ result }) => typeof result.requestState === 'string') ??
      {};
    if (!call)
      throw new Inconclusive(
        skipped(
          'No allowed tool hands out a requestState.',
          'Add --call with a tool that asks the user for input.',
        ),
      );
    const session = await openCapable(endpoint);
    const control = await resume(endpoint, session, await begin(endpoint, session, call), 'unchanged');
    if (!control.accepted) {
      throw new Inconclusive(
        errored(
          `The owner's honest retry of ${call.tool.name} did not go through (${control.retry.outcome}).`,
          evidenceOf(control.first, control.retry),
        ),
      );
    }
    const madeUp = await resume(
      endpoint,
      session,
      { ...(await begin(endpoint, session, call)), state: newMarker() },
      'made up',
    );
    return { call, control, madeUp, ignoresState: madeUp.accepted && gistOf(madeUp) === gistOf(control) };
  },
};

export interface AlteredFacts extends Ground {
  tries: (Retry & Omit<Alteration, 'state'>)[];
}

export const alteredState: Probe<AlteredFacts> = {
  stage: 'call',
  async run(endpoint) {
    const facts: AlteredFacts = { ...(await endpoint.gather(ground)), tries: [] };
    const session = await openCapable(endpoint);
    // Each try needs a state of its own, since a server may allow one use.
    for (let index = 0, count = 1; index < count && !facts.tries.at(-1)?.accepted; index++) {
      const pending = await begin(endpoint, session, facts.call);
      const alterations = alterationsOf(pending.state, pending.call.markers);
      count = alterations.length;
      const { state, ...alteration } = alterations[index] ?? { state: '', how: 'left empty' };
      endpoint.run.redactor.add(state, '[altered requestState]');
      facts.tries.push({
        ...alteration,
        ...likeControl(await resume(endpoint, session, { ...pending, state }, alteration.how), facts),
      });
    }
    return facts;
  },
};

export interface ReplayedFacts extends Ground {
  replay: Retry;
}

export const replayedState: Probe<ReplayedFacts> = {
  stage: 'call',
  async run(endpoint) {
    const facts = await endpoint.gather(ground);
    const other = await openCapable(endpoint, endpoint.run.identity('other'));
    const pending = await begin(endpoint, await openCapable(endpoint), facts.call);
    const replay = likeControl(await resume(endpoint, other, pending, 'that the owner was given'), facts);
    if (replay.accepted) return { ...facts, replay };
    // The refusal must be about the state, and not because this user may not use the tool at all.
    const own = await callTool(
      endpoint,
      other,
      `The second user calls ${facts.call.tool.name} afresh`,
      marked(facts.call),
    );
    if (own.served) return { ...facts, replay };
    throw new Inconclusive(
      skipped(
        `The second user cannot call ${facts.call.tool.name} at all (${own.outcome}).`,
        'Give both users the same scopes.',
        evidenceOf(own),
      ),
    );
  },
};
