import { setTimeout as sleep } from 'node:timers/promises';
import { errored, notApplicable, skipped } from '../../../findings/check.js';
import type { Endpoint } from '../../endpoint.js';
import { evidenceOf, type Observation } from '../../observation.js';
import { Inconclusive, type Probe } from '../../probe.js';
import { channelOf, requireMeaningfulIds, requireSessions, showsGone } from './session.js';

const TICK_MS = 10_000;

export interface ExpiryFacts {
  waitedMs: number;
  after: Observation;
  /** Set if the session was gone: a new one works. */
  control?: Observation;
}

export const expiry: Probe<ExpiryFacts> = {
  stage: 'wait',
  async run(endpoint) {
    requireSessions(endpoint);
    const waitedMs = endpoint.run.options.expiryMs;
    if (!waitedMs) {
      throw new Inconclusive(
        skipped(
          'Expiry can only be seen by waiting.',
          'Add --expiry with a little more than the idle time that you expect, such as 31m.',
        ),
      );
    }
    const unknown = await requireMeaningfulIds(endpoint);
    const session = await endpoint.take();
    await endpoint.control(session);
    await idle(endpoint, waitedMs);
    const comeBack = (): Promise<Observation> =>
      endpoint.attempt(session, 'The owner comes back to the idle session');
    let after = await comeBack();
    if (showsGone(after, unknown, endpoint))
      return { waitedMs, after, control: await endpoint.control(await endpoint.session()) };
    if (endpoint.mode.transport === 'sse') {
      channelOf(session).abandon();
      await sleep(4 * endpoint.settleMs);
      after = await comeBack();
      if (showsGone(after, unknown, endpoint))
        throw new Inconclusive(notApplicable('A session lasts as long as its stream, and ends with it.'));
    }
    if (after.exchange.status !== undefined) return { waitedMs, after };
    throw new Inconclusive(
      errored(`The server did not answer after the wait: ${after.outcome}.`, evidenceOf(after)),
    );
  },
};

export async function idle({ run }: Endpoint, ms: number): Promise<void> {
  for (const end = Date.now() + ms; Date.now() < end; ) {
    run.progress(`Leaving a session idle: ${Math.ceil((end - Date.now()) / 1000)} s to go`);
    await sleep(Math.min(TICK_MS, end - Date.now()), undefined, { signal: run.options.signal });
  }
}
