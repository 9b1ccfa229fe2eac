import type { Exchange } from '../../../client/exchange.js';
import type { Observation } from '../../observation.js';
import { isServed } from '../../observation.js';
import { inParallel } from '../../parallel.js';
import { ignoreInconclusive, type Probe, requireHttp, requireLoad } from '../../probe.js';

const MAX_REQUESTS = 2000;
const MAX_MS = 30_000;
const WORKERS = 8;

export interface BurstFacts {
  method: string;
  served: number;
  seconds: number;
  /** The first request that was not served, in this burst or earlier in the audit. */
  refusal?: Observation;
}

export const burst: Probe<BurstFacts> = {
  stage: 'burst',
  // Eras at one URL share a limit, and a second burst would only find it spent.
  once: true,
  async run(endpoint) {
    requireHttp(endpoint);
    const { run, harmlessMethod: method } = endpoint;
    const earlier = (): BurstFacts | undefined =>
      run.throttled && { method, served: 0, seconds: 0, refusal: run.throttled };
    if (!run.throttled) requireLoad(endpoint);
    await endpoint.session().catch(ignoreInconclusive);
    const known = earlier();
    if (known) return known;
    run.assertRunning();
    const session = await endpoint.session();
    const started = Date.now();
    let sent = 0;
    let served = 0;
    let refused: Exchange | undefined;
    await inParallel(WORKERS, async () => {
      if (refused || sent++ >= MAX_REQUESTS || Date.now() - started > MAX_MS) return false;
      const exchange = await session.connection.request(method);
      if (isServed(exchange)) served++;
      else refused ??= exchange;
      return true;
    });
    run.assertRunning();
    const refusal = refused && run.record(`Request ${served + 1} of the burst`, session.identity, refused);
    if (refusal?.exchange.failure) await endpoint.survives(session);
    return { method, served, seconds: (Date.now() - started) / 1000, refusal };
  },
};
