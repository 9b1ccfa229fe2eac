import { CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, it } from 'vitest';
import { ask, connect, modernRpc, testLab } from './support.js';

const TASKS = { extensions: { 'io.modelcontextprotocol/tasks': {} } };

async function modern(lab, who, method, params = {}) {
  return JSON.parse(
    (await ask(lab.url, { token: lab.tokens[who], ...modernRpc(method, params, TASKS) })).text,
  );
}

describe('handles', () => {
  async function withClient(options) {
    const lab = await testLab(options);
    const client = await connect(lab, 'streamable', lab.tokens.owner);
    return (name, args) => client.callTool({ name, arguments: args });
  }

  it.each([
    ['structured', { structuredContent: { note_id: 'H' } }],
    ['json-text', { content: [{ text: '{"saved":true,"note_id":"H"}' }] }],
    ['prose', { content: [{ text: expect.stringContaining('your note as H.') }] }],
  ])('are handed out as %s', async (placement, created) => {
    const call = await withClient({ handles: { placement, generate: () => 'H', argument: 'ref' } });
    expect(await call('create_note', { text: 'one' })).toMatchObject(created);
    await call('update_note', { ref: 'H', text: 'two' });
    expect((await call('read_note', { ref: 'H' })).content[0].text).toBe('two');
  });

  it('are refused in three styles', async () => {
    const read = async (refusal) =>
      (await withClient({ handles: { refusal } }))('read_note', { note_id: 'H' });
    expect(await read('tool-error')).toMatchObject({ isError: true });
    await expect(read('rpc-error')).rejects.toMatchObject({ code: -32602 });
    expect(await read('plain')).toEqual({ content: [{ type: 'text', text: 'Note H not found.' }] });
  });

  it('count up under handle-predictable', async () => {
    const call = await withClient({ flaws: ['handle-predictable'] });
    await call('create_note', { text: '' });
    expect((await call('create_note', { text: '' })).structuredContent.note_id).toBe('note-1002');
  });
});

describe.each([
  ['fixed', [], false],
  ['task-owner', ['task-owner'], true],
])('tasks: %s', (_, flaws, leaks) => {
  it.each([
    ['users', true],
    ['sessions', false],
  ])('in the shape of 2025-11-25, between two %s', async (_, auth) => {
    const lab = await testLab({ flaws, auth });
    const owner = (await connect(lab, 'streamable', lab.tokens.owner)).experimental.tasks;
    const other = (await connect(lab, 'streamable', lab.tokens.other)).experimental.tasks;
    const start = async (delay_ms) => {
      const call = { name: 'prepare_report', arguments: { topic: 'pay', delay_ms } };
      return (await owner.callToolStream(call, CallToolResultSchema, { task: {} }).next()).value.task.taskId;
    };
    const read = (client, id) =>
      client.getTaskResult(id, CallToolResultSchema).then(({ content }) => content[0].text, String);
    const done = await start(0);
    expect(await read(owner, done)).toBe('Report on pay');
    expect(await read(other, done)).toMatch(leaks ? 'Report on pay' : 'not found');
    expect((await other.listTasks()).tasks).toHaveLength(leaks ? 1 : 0);
    const running = await start(60_000);
    await other.cancelTask(running).catch(String);
    expect((await owner.getTask(running)).status).toBe(leaks ? 'cancelled' : 'working');
  });

  it('in the shape of 2026-07-28', async () => {
    const lab = await testLab({ flaws });
    const call = { name: 'prepare_report', arguments: { topic: 'pay' } };
    const { taskId } = (await modern(lab, 'owner', 'tools/call', call)).result;
    const read = async (who) => JSON.stringify(await modern(lab, who, 'tasks/get', { taskId }));
    await expect.poll(() => read('owner')).toContain('Report on pay');
    expect(await read('other')).toContain(leaks ? 'Report on pay' : 'not found');
  });
});

describe('requestState', () => {
  const call = { name: 'place_order', arguments: { item: 'tea' } };
  const cheaper = (state) =>
    state.replace(/eyJ[\w-]+/, (json) =>
      Buffer.from(Buffer.from(json, 'base64url').toString().replace('"price":100', '"price":1')).toString(
        'base64url',
      ),
    );

  it.each([
    [[], undefined, undefined],
    [['request-state-integrity'], 'Ordered tea for 1 credits.', undefined],
    [['request-state-owner'], undefined, 'Ordered tea for 100 credits.'],
  ])('with flaws %j', async (flaws, altered, replayed) => {
    const lab = await testLab({ flaws });
    const { requestState } = (await modern(lab, 'owner', 'tools/call', call)).result;
    const retry = async (who, requestState) =>
      (await modern(lab, who, 'tools/call', { ...call, requestState })).result?.content[0].text;
    expect(await retry('owner', requestState)).toBe('Ordered tea for 100 credits.');
    expect(await retry('owner', cheaper(requestState))).toBe(altered);
    expect(await retry('other', requestState)).toBe(replayed);
  });

  it.each(['streamable', 'modern'])('is carried for an official %s client', async (kind) => {
    const lab = await testLab();
    const client = await connect(lab, kind, lab.tokens.owner);
    expect((await client.callTool(call)).content[0].text).toMatch('Ordered tea');
  });
});

it.each([
  [[], 'private'],
  [['cache-scope'], 'public'],
])('with flaws %j, a result that differs by user is %s', async (flaws, cacheScope) => {
  const lab = await testLab({ flaws });
  const read = async (who) => (await modern(lab, who, 'resources/read', { uri: 'lab://profile' })).result;
  expect((await read('owner')).contents).not.toEqual((await read('other')).contents);
  expect(await read('owner')).toMatchObject({ cacheScope });
});
