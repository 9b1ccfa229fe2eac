import { describe, expect, it, onTestFinished } from 'vitest';
import { REDIS_SERVER, startRedis } from '../support/redis.js';
import { careless, event, openStream, structured } from './support/careless.js';
import { BASKETS, guarded } from './support/guard.js';
import { eventually, textOf } from './support/user.js';

async function replicas(on = {}, config = {}) {
  const redis = await startRedis();
  onTestFinished(() => redis.close());
  const upstream = await careless(on);
  const start = () => guarded(upstream.url, { store: redis.url, handles: BASKETS, ...config });
  return { redis, upstream, one: await start(), two: await start() };
}

const add = (user) => user.call('add_item', { basket_id: 'b1' });

describe.skipIf(!REDIS_SERVER)('two replicas on one Redis', () => {
  it('honour a handle and a session made through the other, for the owner alone', async () => {
    const { one, two } = await replicas();
    const { session } = await one.alice.open();
    await one.alice.call('create_basket');
    expect(textOf(await add(two.alice.in(session)))).toBe('added');
    expect((await add(two.bob)).result.isError).toBe(true);
    expect((await add(two.bob.in(session))).status).toBe(404);
    await two.alice.in(session).end();
    expect((await add(one.alice)).status).toBe(404);
  });

  it('grant from a stream that is resumed through the other', async () => {
    const { one, two, upstream } = await replicas({
      create_basket: ({ response }) => void (openStream(response) ?? response.end(event(undefined, 'e1'))),
      GET({ response }) {
        openStream(response);
        response.end(
          event(
            { id: upstream.got('create_basket')[0].message.id, result: structured({ basket_id: 'b1' }) },
            'e2',
          ),
        );
      },
    });
    const { events } = await (await one.alice.open()).call('create_basket');
    await (await two.alice.in(one.alice.session).listen(events[0].id)).done;
    expect(textOf(await add(one.alice))).toBe('added');
  });

  it("add up a user's calls", async () => {
    const { one, two } = await replicas({}, { limits: { callsPerMinute: 50 } });
    for (let call = 0; call < 50; call++) await one.alice.rpc('ping');
    let served = 0;
    await expect
      .poll(async () => (await two.alice.rpc('ping')).status === 429 || !++served, {
        interval: 500,
        timeout: 30_000,
      })
      .toBe(true);
    expect(served).toBeLessThan(50);
  });

  it("count each other's creating calls toward the quota", async () => {
    const { one, two, upstream } = await replicas({ create_basket() {} }, { limits: { grantsPerUser: 1 } });
    one.alice.call('create_basket').catch(() => {});
    await eventually(() => expect(upstream.got('create_basket')).toHaveLength(1));
    expect(textOf(await two.alice.call('create_basket'))).toMatch(/as many handles/);
  });

  it('fail closed while Redis is down, and recover', async () => {
    const { one, redis, upstream } = await replicas({}, { limits: { callsPerMinute: 100_000 } });
    await one.alice.call('create_basket');
    await redis.stop();
    const { status, headers } = await add(one.alice);
    expect([status, headers['retry-after'], upstream.got('add_item')]).toEqual([503, '1', []]);
    expect([(await one.bob.open()).opening.status, upstream.got('initialize')]).toEqual([503, []]);
    await redis.start();
    await eventually(async () => expect((await add(one.alice)).text).toContain('added'));
  });
});
