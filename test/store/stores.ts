import { afterAll, onTestFinished } from 'vitest';
import { openStore } from '../../src/store/open.js';
import { scratchFolder } from '../support/cli.js';
import { REDIS_SERVER, startRedis } from '../support/redis.js';

const redis = REDIS_SERVER && (await startRedis(['--databases', '100']));
afterAll(() => redis?.close());
let databases = 0;

/** For each kind of store, a function that names a new, empty one. */
export const LOCATIONS = {
  memory: () => 'memory',
  embedded: scratchFolder,
  ...(redis && { redis: () => `${redis.url}/${databases++}` }),
};

/** Opens a store for this test, on a clock that only the test moves. */
export async function open(location, clock = { time: 1_800_000_000_000 }) {
  const store = await openStore(location, { now: () => clock.time });
  onTestFinished(() => store.close());
  return { store, clock };
}
