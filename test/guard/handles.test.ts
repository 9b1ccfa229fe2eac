import { describe, expect, it } from 'vitest';
import { careless, event, openStream, said, structured } from './support/careless.js';
import { BASKETS, guarded } from './support/guard.js';
import { eventually, textOf } from './support/user.js';

async function shop(on = {}, basket = {}, config = {}) {
  const upstream = await careless(on);
  const guard = await guarded(upstream.url, {
    handles: { basket: { ...BASKETS.basket, ...basket } },
    ...config,
  });
  return { upstream, ...guard };
}

const create = async (user, args = {}) => (await user.call('create_basket', args)).result;
const holds = async (user, basket_id) => textOf(await user.call('add_item', { basket_id })) === 'added';

describe('a handle', () => {
  it('works for its owner in any session and era, and for nobody else', async () => {
    const { alice, mallory, user, upstream } = await shop();
    await create(alice);
    expect(await holds(await user('alice').open(), 'b1')).toBe(true);
    const [foreign, unknown] = [
      await mallory.call('add_item', { basket_id: 'b1' }),
      await mallory.call('add_item', { basket_id: 'b9' }),
    ];
    expect(foreign.result).toMatchObject({ isError: true, resultType: 'complete' });
    expect(foreign.result).toEqual(unknown.result);
    expect(upstream.got('add_item')).toHaveLength(1);
  });

  it.each([['svc:b1'], ['B1'], ['b1 '], ['%621'], [''], [['b1', 'b2']], [{ $ne: null }], [true], [[['b1']]]])(
    '%j was never granted',
    async (value) => {
      const { alice } = await shop();
      await create(alice);
      expect(await holds(alice, value)).toBe(false);
    },
  );

  it('cannot be slipped past in another spelling of the request', async () => {
    const { alice, mallory, upstream } = await shop(
      {},
      { used: [...BASKETS.basket.used, { tool: 'echo', argument: 'lines[].ref.id' }] },
    );
    await create(alice);
    await create(await mallory.open());
    const call = (params, id = '"id":1,') =>
      `{"jsonrpc":"2.0",${id}"method":"tools/call","params":{${params}}}`;
    const plain = '"name":"add_item","arguments":{"basket_id":"b1"}';
    for (const body of [
      call('"name":"add_item","arguments":{"basket_id":"b1","basket_id":"b2"}'),
      call('"name":"add_item","arguments":{"basket_id":"b1","basket\\u005fid":"b2"}'),
      call('"name":"add_item","arguments":{"basket_id":"b2","Basket_ID":"b1"}'),
      call('"name":"add_item","arguments":{"ba\u017fket_id":"b1"}'),
      call('"name":"add_item","Arguments":{"basket_id":"b1"}'),
      call('"name":"ADD_ITEM","arguments":{"basket_id":"b1"}'),
      call('"name":["add_item"],"arguments":{"basket_id":"b1"}'),
      call('"name":"add_item","arguments":"{\\"basket_id\\":\\"b1\\"}"'),
      call('"name":"echo","arguments":{"lines":[{"ref":{"id":"b2"}},{"ref":{"id":"b1"}}]}'),
      call('"name":"echo","arguments":{"lines":[{"ref":"{\\"id\\":\\"b1\\"}"}]}'),
      call(plain, ''),
      call(plain).replace('tools/call', 'Tools/Call'),
      `[${call(plain)}]`,
    ])
      await mallory.post(body);
    expect(upstream.seen.filter(({ text }) => text.includes('b1'))).toEqual([]);
    expect(
      (await mallory.call('echo', { lines: [{ ref: { id: 'b2' } }, {}] })).result.isError,
    ).toBeUndefined();
  });

  it('is guarded in resource URIs and prompt arguments', async () => {
    const resources = ['basket://b1/items', 'basket://b2/items', 'help://start'].map((uri) => ({
      uri,
      name: uri,
    }));
    const used = [{ resource: 'basket://{id}/items' }, { prompt: 'summarise', argument: 'basket' }];
    const { alice, bob } = await shop({ 'resources/list': () => ({ resources }) }, { used });
    await create(alice);
    await create(bob);
    const reads = async (uri) => 'result' in (await bob.rpc('resources/read', { uri })).messages[0];
    expect([await reads('basket://b2/items'), await reads('help://start')]).toEqual([true, true]);
    for (const uri of [
      'basket://b1/items',
      'BASKET://b1/items',
      'basket://b2/../b1/items',
      'basket://b2/%2e%2e/b1/items',
    ])
      expect(await reads(uri)).toBe(false);
    expect((await bob.rpc('resources/list')).result.resources).toEqual(resources.slice(1));
    expect(
      (await bob.rpc('prompts/get', { name: 'summarise', arguments: { basket: 'b1' } })).error.code,
    ).toBe(-32602);
  });

  it('is guarded in completions, and granted from a link', async () => {
    const link = { content: [{ type: 'resource_link', uri: 'basket://b2/items' }] };
    const { bob } = await shop(
      { create_basket: () => link, 'completion/complete': () => ({ completion: { values: ['b1', 'b2'] } }) },
      {
        created: [{ tool: 'create_basket', pattern: 'basket://(\\w+)' }],
        used: [{ resource: 'basket://{id}/items' }, { prompt: 'review', argument: 'key' }],
      },
    );
    await create(bob);
    for (const ref of [{ uri: 'basket://{key}/items' }, { name: 'review' }]) {
      const complete = (name, context) =>
        bob.rpc('completion/complete', { ref, argument: { name, value: '' }, context });
      expect((await complete('key')).result.completion.values).toEqual(['b2']);
      expect((await complete('item', { arguments: { key: 'b1' } })).error.code).toBe(-32602);
    }
  });

  it('tells long numbers apart', async () => {
    const { alice } = await shop({ create_basket: () => said('{"basket_id": 9007199254740993}') });
    await create(await alice.open());
    const use = (number) =>
      alice.post(
        `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"add_item","arguments":{"basket_id":${number}}}}`,
      );
    expect(textOf(await use('9007199254740993'))).toBe('added');
    expect((await use('9007199254740992')).result.isError).toBe(true);
  });

  it('is shared by claim for use, and released by its owner alone', async () => {
    const { alice, bob, mallory } = await shop({}, { sharedWith: { claim: 'org' } });
    await create(alice);
    expect([await holds(bob, 'b1'), await holds(mallory, 'b1')]).toEqual([true, false]);
    expect((await bob.call('delete_basket', { basket_id: 'b1' })).result.isError).toBe(true);
    await alice.call('delete_basket', { basket_id: 'b1' });
    expect([await holds(alice, 'b1'), await holds(bob, 'b1')]).toEqual([false, false]);
  });

  it('stays granted when its release fails', async () => {
    const { alice } = await shop({ delete_basket: () => ({ ...said('locked'), isError: true }) });
    await create(alice);
    await alice.call('delete_basket', { basket_id: 'b1' });
    expect(await holds(alice, 'b1')).toBe(true);
  });

  it('may be public, and may expire', async () => {
    const open = await shop({}, { sharedWith: 'public' });
    await create(open.alice);
    expect([await holds(open.mallory, 'b1'), await holds(open.mallory, 'b2')]).toEqual([true, false]);
    const brief = await shop({}, { expireSeconds: 0.05 });
    await create(brief.alice);
    await expect.poll(() => holds(brief.alice, 'b1'), { timeout: 30_000 }).toBe(false);
  });
});

describe('minting', () => {
  it.each([
    ['an error', { ...structured({ basket_id: 'b1' }), isError: true }],
    ['a list', structured({ basket_id: ['b1', 'b2'] })],
    ['a question', { ...structured({ basket_id: 'b1' }), resultType: 'input_required' }],
  ])('grants nothing from %s', async (_, result) => {
    const { alice } = await shop({ create_basket: () => result });
    await create(alice);
    expect(await holds(alice, 'b1')).toBe(false);
  });

  it.each([
    [{ title: 'b1' }, 'b1'],
    [{ basketId: 7 }, 7],
    [{ from: ' Older-Basket' }, 'older-basket'],
    [{ copy: { b1: true } }, 'b1'],
    [{ from: '09007199254740993' }, '9007199254740992'],
    [{ a: [{ b: 'svc:older-basket' }] }, 'older-basket'],
  ])('grants nothing from an echo of %j', async (args, basket_id) => {
    const { mallory } = await shop({ create_basket: () => structured({ basket_id, contents: 'private' }) });
    expect(JSON.stringify(await create(mallory, args))).not.toContain('private');
    expect(await holds(mallory, basket_id)).toBe(false);
  });

  it.each([
    [{ _meta: { hint: 'b1' } }, {}, 'b1'],
    [{ _meta: { progressToken: 'b1' } }, {}, 'b1'],
    [{ _meta: { 'com.example/basketId': 7 } }, {}, 7],
    [{ extension: ['b1'] }, {}, 'b1'],
    [{}, { id: 'b1' }, 'b1'],
  ])('grants nothing from an echo of %j %j, outside the arguments', async (params, options, basket_id) => {
    const { mallory } = await shop({ create_basket: () => structured({ basket_id, contents: 'private' }) });
    expect((await mallory.call('create_basket', {}, params, options)).text).not.toContain('private');
    expect(await holds(mallory, basket_id)).toBe(false);
  });

  it('tells an echo from a new handle among 400,000 strings', async () => {
    const { alice } = await shop();
    const lines = Array.from({ length: 400_000 }, (_, index) => `x${index}`);
    await create(alice, { lines });
    await create(alice, { lines: [...lines, 'B2'] });
    expect([await holds(alice, 'b1'), await holds(alice, 'b2')]).toEqual([true, false]);
  });

  it('does not take a quantity, or the id of something else, for an echo', async () => {
    const { alice } = await shop({ create_basket: () => structured({ basket_id: 1 }) });
    await create(alice, { size: 1, store_id: '1' });
    expect([await holds(alice, 1), await holds(alice, '1')]).toEqual([true, true]);
  });

  it("takes the first handle in prose that is not the caller's own text", async () => {
    const created = [{ tool: 'create_basket', pattern: 'id (b\\d+)' }];
    const { mallory } = await shop(
      { create_basket: ({ args }) => said(`Made "${args.name}" with id b7, after id b6.`) },
      { created },
    );
    await create(mallory, { name: 'id b1' });
    expect([await holds(mallory, 'b1'), await holds(mallory, 'b7'), await holds(mallory, 'b6')]).toEqual([
      false,
      true,
      false,
    ]);
  });

  it("withholds a result whose handle is another owner's, and logs it", async () => {
    const { alice, mallory, log } = await shop({
      create_basket: () => structured({ basket_id: 'b-same', contents: 'private' }),
    });
    await create(alice);
    const result = await create(mallory);
    expect(result.isError).toBe(true);
    expect(JSON.stringify(result)).not.toMatch(/private|b-same/);
    expect([await holds(alice, 'b-same'), await holds(mallory, 'b-same')]).toEqual([true, false]);
    expect(await log()).toContain('"reason":"handle-taken"');
  });

  it('lets users choose equal names where that is declared', async () => {
    const { alice, bob, mallory } = await shop(
      { create_basket: ({ args }) => structured({ basket_id: args.name }) },
      { namedByUser: true },
    );
    for (const user of [alice, bob]) await create(user, { name: 'groceries' });
    expect(await Promise.all([alice, bob, mallory].map((user) => holds(user, 'groceries')))).toEqual([
      true,
      true,
      false,
    ]);
  });

  it('refuses the creating call at the quota, before it is forwarded', async () => {
    const { alice, bob, upstream } = await shop({}, {}, { limits: { grantsPerUser: 1 } });
    await create(alice);
    expect((await create(alice)).isError).toBe(true);
    expect(upstream.baskets).toBe(1);
    expect((await create(bob)).isError).toBeUndefined();
  });

  it('counts calls in flight toward the quota, until they end', async () => {
    const waiting = [];
    const { alice, upstream } = await shop(
      { create_basket: () => new Promise((answer) => waiting.push(answer)) },
      {},
      { limits: { grantsPerUser: 2 } },
    );
    let refused = 0;
    const calls = Array.from({ length: 10 }, () => create(alice).then(() => refused++));
    await eventually(() => expect([waiting.length, refused]).toEqual([2, 8]));
    waiting[0](structured({ basket_id: 'kept' }));
    waiting[1]({ ...said('failed'), isError: true });
    await Promise.all(calls);
    upstream.on.create_basket = undefined;
    expect([(await create(alice)).isError, (await create(alice)).isError]).toEqual([undefined, true]);
  });

  it('counts a creating task toward the quota, until it fails', async () => {
    const { alice } = await shop(
      {
        create_basket: () => ({ resultType: 'task', taskId: 't1' }),
        'tasks/get': () => ({ taskId: 't1', status: 'failed' }),
      },
      {},
      { limits: { grantsPerUser: 1 } },
    );
    expect([(await create(alice)).taskId, (await create(alice)).isError]).toEqual(['t1', true]);
    await alice.rpc('tasks/get', { taskId: 't1' });
    expect((await create(alice)).taskId).toBe('t1');
  });

  it.each([
    [{}, true],
    [{ id: 'b1' }, false],
  ])('judges a replayed result of %j as it would the first', async (args, granted) => {
    let id = 0;
    const { alice } = await shop({
      create_basket({ response, message }) {
        id = message.id;
        openStream(response);
        response.end(event(undefined, 'e1'));
      },
      GET({ response, headers }) {
        openStream(response);
        if (headers['last-event-id'] !== 'e1') return;
        response.write(
          event({ id: 'other', result: said('not yours') }, 'e2') +
            event({ id, result: structured({ basket_id: 'b1' }) }, 'e3'),
        );
      },
    });
    const { events } = await (await alice.open()).call('create_basket', args);
    const resumed = await (await alice.listen(events[0].id)).done;
    expect(resumed.messages.map((message) => message.id)).toEqual([alice.id]);
    expect(await holds(alice, 'b1')).toBe(granted);
  });

  it("grants from a task's result, in both forms", async () => {
    const { alice, bob, mallory } = await shop({
      create_basket: ({ params }) =>
        params.task ? { task: { taskId: 't1', ttl: 1000 } } : { resultType: 'task', taskId: 't2' },
      'tasks/result': () => structured({ basket_id: 'b1' }),
      'tasks/get': () => ({ taskId: 't2', status: 'completed', result: structured({ basket_id: 'b2' }) }),
    });
    await (await alice.open()).call('create_basket', {}, { task: {} });
    await create(bob);
    await mallory.rpc('tasks/get', { taskId: 't2' });
    await alice.rpc('tasks/result', { taskId: 't1' });
    await bob.rpc('tasks/get', { taskId: 't2' });
    expect([await holds(alice, 'b1'), await holds(bob, 'b2'), await holds(mallory, 'b2')]).toEqual([
      true,
      true,
      false,
    ]);
  });
});
