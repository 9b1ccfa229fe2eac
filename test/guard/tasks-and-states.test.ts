import { describe, expect, it } from 'vitest';
import { careless, event, openStream, said } from './support/careless.js';
import { guarded } from './support/guard.js';
import { eventually, textOf } from './support/user.js';

describe('a task', () => {
  function taskServer() {
    const tasks = [];
    return careless({
      work: () => ({ task: tasks[tasks.push({ taskId: `t${tasks.length + 1}`, ttl: null }) - 1] }),
      'tasks/list': () => ({ tasks }),
      GET({ response }) {
        openStream(response);
        for (const params of tasks) response.write(event({ method: 'notifications/tasks/status', params }));
      },
    });
  }

  it('is hidden from other users wherever it can be named', async () => {
    const upstream = await taskServer();
    const { alice, mallory, user } = await guarded(upstream.url);
    for (const each of [alice, mallory]) await (await each.open()).call('work', {}, { task: {} });
    const before = upstream.seen.length;
    for (const [method, params] of [
      ...['get', 'result', 'cancel', 'update'].map((verb) => [`tasks/${verb}`, { taskId: 't1' }]),
      ['ping', { _meta: { 'io.modelcontextprotocol/related-task': { taskId: 't1' } } }],
      ['subscriptions/listen', { notifications: { taskIds: ['t2', 't1'] } }],
      ['subscriptions/listen', { notifications: { TaskIds: ['t1'] } }],
    ])
      expect((await mallory.rpc(method, params)).error).toEqual({ code: -32602, message: 'Task not found' });
    expect(upstream.seen).toHaveLength(before);
    expect((await mallory.rpc('tasks/list')).result.tasks.map((task) => task.taskId)).toEqual(['t2']);
    const stream = await mallory.listen();
    await eventually(() => expect(stream.messages.map(({ params }) => params.taskId)).toEqual(['t2']));
    expect((await (await user('alice').open()).rpc('tasks/get', { taskId: 't1' })).error).toBeUndefined();
  });

  it('belongs to its session where there is no auth', async () => {
    const { alice: first, bob: second } = await guarded((await taskServer()).url, { auth: undefined });
    await (await first.open()).call('work', {}, { task: {} });
    expect((await (await second.open()).rpc('tasks/get', { taskId: 't1' })).error.message).toBe(
      'Task not found',
    );
    expect((await first.rpc('tasks/get', { taskId: 't1' })).error).toBeUndefined();
  });
});

const twoSteps = ({ params }) =>
  params.requestState
    ? said(`done with ${params.requestState}`)
    : { resultType: 'input_required', requestState: 'step-1' };

it('takes a requestState back only unchanged, from its user, on the same request', async () => {
  const { alice, bob } = await guarded((await careless({ pay: twoSteps, refund: twoSteps })).url);
  const retry = (user, name, args, requestState) => user.call(name, args, { requestState });
  await alice.call('pay', { a: 1, b: 2 });
  for (const attempt of [
    [bob, 'pay', { a: 1, b: 2 }, 'step-1'],
    [alice, 'pay', { a: 1, b: 2 }, 'step-2'],
    [alice, 'pay', { a: 9, b: 2 }, 'step-1'],
    [alice, 'refund', { a: 1, b: 2 }, 'step-1'],
  ])
    expect((await retry(...attempt)).error.code).toBe(-32602);
  await bob.call('pay', { a: 1, b: 2 });
  for (const user of [alice, bob])
    expect(textOf(await retry(user, 'pay', { b: 2, a: 1 }, 'step-1'))).toBe('done with step-1');
});

describe('approval', () => {
  const tools = { rules: { 'pay*': { approval: true } } };

  it.each([
    [true, 'accept', 1],
    [true, 'decline', 0],
    [false, 'accept', 1],
  ])('is asked on the stream (sessions upstream: %s, answer: %s)', async (sessions, action, calls) => {
    const upstream = await careless({ pay: () => said('paid') }, { sessions });
    const { alice, mallory } = await guarded(upstream.url, { tools });
    const call = await (await alice.open({ elicitation: {} })).start('tools/call', {
      name: 'pay',
      arguments: { to: 'Bob\u202e' },
    });
    await eventually(() => expect(call.messages).toHaveLength(1));
    const [{ id, params }] = call.messages;
    expect(params.message).toBe('Allow this call of pay?\nto: "Bob\\u{202e}"');
    await (await mallory.open()).post({ jsonrpc: '2.0', id, result: { action: 'accept' } });
    await alice.post({ jsonrpc: '2.0', id, result: { action } });
    expect((await call.done).result.isError).toBe(calls ? undefined : true);
    expect(upstream.got('pay')).toHaveLength(calls);
  });

  it('is refused where the client cannot ask', async () => {
    const upstream = await careless({ pay: () => said('paid') });
    const { alice, bob, mallory } = await guarded(upstream.url, { tools });
    for (const user of [alice, await bob.open(), await mallory.open({ elicitation: { url: {} } })])
      expect(textOf(await user.call('pay'))).toMatch(/cannot ask/);
    expect(upstream.got('pay')).toEqual([]);
  });

  it("is good for one call with those arguments, and lasts through the upstream's own questions", async () => {
    const upstream = await careless({ pay: twoSteps });
    const { alice, bob } = await guarded(upstream.url, { tools });
    for (const user of [alice, bob]) user.capabilities = { elicitation: { form: {} } };
    const { requestState, inputRequests } = (await alice.call('pay', { amount: 1 })).result;
    const yes = { requestState, inputResponses: { [Object.keys(inputRequests)[0]]: { action: 'accept' } } };
    expect((await alice.call('pay', { amount: 999 }, yes)).error.code).toBe(-32602);
    expect((await bob.call('pay', { amount: 1 }, yes)).error.code).toBe(-32602);
    expect(
      (await alice.call('pay', { amount: 1 }, { inputResponses: yes.inputResponses })).result.resultType,
    ).toBe('input_required');
    expect(upstream.got('pay')).toEqual([]);

    const next = { requestState: (await alice.call('pay', { amount: 1 }, yes)).result.requestState };
    expect(Object.keys(upstream.got('pay')[0].params)).toEqual(['name', 'arguments', '_meta']);
    expect(textOf(await alice.call('pay', { amount: 1 }, next))).toBe('done with step-1');
    for (const spent of [yes, next, { requestState: 'step-1' }])
      expect((await alice.call('pay', { amount: 1 }, spent)).error.code).toBe(-32602);
  });
});
