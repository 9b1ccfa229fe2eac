import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createState, randomHandle, stateKey } from '../../src/state/index.js';
import { LOCATIONS } from '../store/stores.js';

const alice = ['https://login.example.com', 'alice'];
const bob = ['https://login.example.com', 'bob'];

async function stateWith(options) {
  const state = await createState({ name: 'baskets', ...options });
  onTestFinished(() => state.close());
  return state;
}

it('never gives distinct tuples one key', () => {
  // Every way of cutting one text, since those are the tuples that joining confuses.
  const pieces = fc.array(fc.constantFrom(':', '"', '","', '\\', '\0', 'a', '\ud800', '\udc00', '\ufffd'), {
    minLength: 3,
    maxLength: 6,
  });
  const tuples = new Map();
  fc.assert(
    fc.property(pieces, (drawn) => {
      const text = drawn.join('');
      for (let first = 1; first < text.length; first++) {
        for (let second = first; second <= text.length; second++) {
          const owner = [text.slice(0, first), text.slice(first, second)].filter(Boolean);
          const tuple = [owner, text.slice(second)];
          const key = stateKey(...tuple);
          expect(tuples.get(key) ?? tuple).toEqual(tuple);
          tuples.set(key, tuple);
        }
      }
    }),
    { numRuns: 500 },
  );
  expect(stateKey('tenant-a:svc', 'H')).not.toBe(stateKey('tenant-a', 'svc:H'));
});

describe.each(LOCATIONS.redis ? ['memory', 'redis'] : ['memory'])('state in %s', (kind) => {
  const fresh = (options = {}) =>
    stateWith({ redis: kind === 'redis' ? LOCATIONS.redis() : undefined, ...options });

  it("treats another user's handle like an unknown one", async () => {
    const state = await fresh();
    const handle = await state.create(alice, ['tea']);
    for (const [owner, name] of [
      [bob, handle],
      [alice, randomHandle()],
    ]) {
      expect(await state.get(owner, name)).toBeUndefined();
      expect(await state.set(owner, name, [])).toBe(false);
      expect(await state.update(owner, name, () => [])).toBeUndefined();
      expect(await state.delete(owner, name)).toBe(false);
    }
    expect(await state.list(bob)).toEqual([]);
    expect(await state.list(alice)).toEqual([{ handle, value: ['tea'] }]);
    expect(await state.delete(alice, handle)).toBe(true);
    expect(await state.get(alice, handle)).toBeUndefined();
  });

  it('gives back any JSON value unchanged', async () => {
    const state = await fresh();
    for (const value of [null, 0, '', '\ud800\0/', [], {}, { a: [0.1234567890123456, 2 ** 53 - 1] }])
      expect(await state.get(alice, await state.create(alice, value))).toEqual(value);
  });

  it('expires after the last write', async () => {
    let time = 0;
    const state = await fresh({ ttlMs: 100, now: () => time });
    const [left, written] = [await state.create(alice, 1), await state.create(alice, 1)];
    time = 60;
    await state.set(alice, written, 2);
    time = 100;
    expect([await state.get(alice, left), await state.get(alice, written)]).toEqual([undefined, 2]);
    expect(await state.delete(alice, left)).toBe(false);
  });

  it('refuses past a quota, even in a burst, and drops nothing', async () => {
    const state = await fresh({ perOwner: 3, total: 4, maxBytes: 10 });
    const burst = await Promise.allSettled(Array.from({ length: 10 }, () => state.create(alice, 1)));
    expect(burst.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(7).fill('state-quota'));
    await expect(state.create(bob, 'ééééé')).rejects.toMatchObject({ code: 'state-too-large' });
    await state.create(bob, 1);
    await expect(state.create(bob, 1)).rejects.toMatchObject({ code: 'state-full' });
    expect(await state.list(alice)).toHaveLength(3);
  });

  it('loses no concurrent update, within a process or between replicas', async () => {
    const redis = kind === 'redis' ? LOCATIONS.redis() : undefined;
    const one = await stateWith({ redis });
    const two = redis ? await stateWith({ redis }) : one;
    const handle = await one.create(alice, 0);
    await Promise.all(
      Array.from({ length: 120 }, (_, n) => [one, two][n % 2].update(alice, handle, (v) => v + 1)),
    );
    expect(await one.get(alice, handle)).toBe(120);
  });
});

it('keeps the value when a change returns nothing or a promise', async () => {
  const state = await stateWith({});
  const handle = await state.create(alice, ['tea']);
  for (const change of [() => {}, async () => []])
    await expect(state.update(alice, handle, change)).rejects.toMatchObject({ code: 'state-value' });
  expect(await state.get(alice, handle)).toEqual(['tea']);
});

it.each([[undefined], [''], [[]], [['issuer', undefined]], [{ sub: 'a' }]])(
  'refuses the owner %j',
  async (owner) => {
    await expect((await stateWith({})).create(owner, 1)).rejects.toMatchObject({ code: 'state-owner' });
  },
);

it.each([{ name: 'a:b' }, { ttlMs: 0 }, { perOwner: '5' }])('refuses the options %j', async (options) => {
  await expect(stateWith(options)).rejects.toMatchObject({ code: 'state-options' });
});
