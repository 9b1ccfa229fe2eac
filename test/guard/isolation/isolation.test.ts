import { hash } from 'node:crypto';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startIssuer } from '../../support/issuer.js';
import { REDIS_SERVER } from '../../support/redis.js';
import { Lane } from './lane.js';
import { OPERATIONS } from './operations.js';
import { startWorld } from './world.js';

// For a long run, set OPERATIONS to the total. SEED draws other ones. See docs/guard-assurance.md.
const ASKED = Number(process.env.OPERATIONS ?? 0);
const SETUPS = ['memory', 'embedded', 'redis'].flatMap((store) =>
  ['http', 'sse', 'stdio', 'shared-stdio', 'middleware'].map((transport) => [store, transport]),
);
const LANES = ASKED ? 8 : 2;
/** In a short run one setup goes on for longer, so that the rarest cases come up too. */
const SHORT_STEPS = { 'memory http': 1200, other: 200 };
/** After so many steps, most values have an owner. */
const STEPS_ON_SAME_VALUES = 400;

function seeded(...seed) {
  let drawn = 0;
  return () => Number.parseInt(hash('md5', `${seed} ${drawn++}`).slice(0, 8), 16) / 2 ** 32;
}

async function drive(lane, steps) {
  for (let step = 0; step < steps; step++) {
    if (step % STEPS_ON_SAME_VALUES === 0) lane.renew(lane.name + step === 0 ? '' : `p${lane.name}-${step}-`);
    const [user, operation] = [lane.pick(lane.world.users), lane.pick(OPERATIONS)];
    try {
      await operation(lane, { user, session: await lane.sessionOf(user) });
    } catch (cause) {
      const who = `${JSON.stringify(user.name)} of ${user.issuer}`;
      throw new Error(`Lane ${lane.name}, step ${step}, ${operation.name} by ${who}: ${cause.message}`, {
        cause,
      });
    }
  }
}

let issuer = null;
beforeAll(async () => {
  issuer = await startIssuer();
});
afterAll(() => issuer.close());

it.for(SETUPS)(
  'agrees with the model: %s store, %s upstream',
  { timeout: 120_000 + ASKED * 10 },
  async ([store, transport], { skip }) => {
    skip(store === 'redis' && !REDIS_SERVER);
    const world = await startWorld(issuer, store, transport);
    const counts = { allowed: 0, refused: 0 };
    const { seed } = fc.readConfigureGlobal();
    const lanes = Array.from(
      { length: LANES },
      (_, name) => new Lane(world, name, seeded(seed, store, transport, name), counts),
    );
    const steps =
      Math.ceil(ASKED / SETUPS.length / LANES) || (SHORT_STEPS[`${store} ${transport}`] ?? SHORT_STEPS.other);
    await Promise.all(lanes.map((lane) => drive(lane, steps)));
    expect(counts.allowed + counts.refused).toBe(LANES * steps);
    expect(Math.min(counts.allowed, counts.refused)).toBeGreaterThan((LANES * steps) / 5);
    if (ASKED)
      process.stdout.write(`${store} ${transport}: ${counts.allowed} allowed, ${counts.refused} refused\n`);
  },
);
