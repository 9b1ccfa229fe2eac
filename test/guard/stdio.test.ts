import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { BASKETS, guarded } from './support/guard.js';
import { eventually, textOf } from './support/user.js';

const SERVER = fileURLToPath(new URL('./support/stdio-server.mjs', import.meta.url));
const server = (...flags) => ({ command: [process.execPath, SERVER, ...flags] });
const about = async (user) => JSON.parse(textOf(await user.call('about')));
const gone = (pid) => eventually(() => expect(() => process.kill(pid, 0)).toThrow());

it('starts a process for each session, or each user, with a minimal environment', async () => {
  const { alice, bob, user } = await guarded({
    ...server(),
    env: { MODE: 'test', TOKEN: { env: 'TEST_KEY_bob' } },
  });
  const users = [alice, user('alice'), bob, await user('alice').open(), await user('alice').open()];
  const answers = await Promise.all(users.map(about));
  expect(answers[0].pid).toBe(answers[1].pid);
  expect(new Set(answers.map(({ pid }) => pid)).size).toBe(4);
  expect(answers[0].env).toMatchObject({
    MODE: 'test',
    TOKEN: process.env.TEST_KEY_bob,
    MCP_BULWARK_SUBJECT: 'alice',
  });
  expect(answers[0].env).not.toHaveProperty('TEST_KEY_alice');
});

it('ends a process on DELETE, at the quota, when idle and at shutdown', async () => {
  const guard = await guarded(server(), { limits: { processesPerUser: 1 } });
  const { alice, bob, user } = guard;
  const first = await about(await alice.open());
  const next = await user('alice').open();
  await gone(first.pid);
  expect((await alice.call('about')).status).toBe(404);
  const second = await about(next);
  await next.end();
  await gone(second.pid);
  const third = await about(bob);
  await guard.close();
  await gone(third.pid);
  await gone((await about((await guarded(server(), { limits: { idleSeconds: 0.5 } })).alice)).pid);
});

it('refuses a further process while all are busy', async () => {
  const { alice, bob } = await guarded(server(), { limits: { processes: 1 } });
  await (await alice.open()).listen();
  expect((await bob.open()).opening.status).toBe(503);
});

it.each([
  ['process', undefined],
  ['shared', true],
])('with state: %s, judges equal handles of two users', async (state, isError) => {
  const { alice, bob, mallory } = await guarded({ ...server(), state }, { handles: BASKETS });
  await alice.call('create_basket');
  expect((await bob.call('create_basket')).result.isError).toBe(isError);
  expect((await mallory.call('add_item', { basket_id: 'b1' })).result.isError).toBe(true);
});

it('skips a banner, notes it once, and takes log messages before the reply to initialize', async () => {
  const { alice, log } = await guarded(server('banner'));
  await alice.open();
  expect(alice.opening.messages.map(({ method }) => method)).toEqual(['notifications/message', undefined]);
  expect(textOf(await alice.call('large', { bytes: 1 << 20 }))).toHaveLength(1 << 20);
  expect((await log()).match(/upstream-noise/g)).toHaveLength(1);
});

it.each([[[]], [['old']]])(
  'sends the client back to initialize where server/discover fails (%j)',
  async (flags) => {
    const { alice } = await guarded(server(...flags));
    expect(await alice.rpc('server/discover')).toMatchObject({ status: 400, error: { code: -32600 } });
    expect((await (await alice.open()).call('about')).status).toBe(200);
  },
);

it('keeps apart calls with one id and one progress token', async () => {
  const { alice } = await guarded(server());
  await about(alice);
  const calls = ['a', 'b', 'c'].map((text, n) =>
    alice.call('slow', { text, ms: 300 - 100 * n }, { _meta: { progressToken: 1 } }, { id: 1 }),
  );
  expect(
    (await Promise.all(calls)).map(({ messages: [progress, response] }) => [
      progress.params,
      response.id,
      textOf(response),
    ]),
  ).toEqual(['a', 'b', 'c'].map((text) => [{ progressToken: 1, progress: 1, message: text }, 1, text]));
});

it('writes a message with line breaks as one line, with its numbers unchanged', async () => {
  const { alice } = await guarded(server());
  const body =
    '{"jsonrpc":"2.0","id":1,\r\n"method":"tools/call","params":{"name":"raw","arguments":{"n":9007199254740993}}}';
  expect(textOf(await (await alice.open()).post(body))).toBe(body.replace('\r\n', ' '));
});

it('cancels the call of a modern client that vanishes', async () => {
  const { alice } = await guarded(server());
  (
    await alice.start(
      'tools/call',
      { name: 'slow', arguments: { text: '', ms: 60_000 }, _meta: { progressToken: 1 } },
      { id: 77 },
    )
  ).abort();
  await eventually(async () => expect((await about(alice)).cancelled).toEqual([77]));
});

it.each([
  ['crash', {}],
  ['large', { bytes: 200_000 }],
])('fails the call %s, and then the session', async (name, args) => {
  const { alice } = await guarded(server(), { limits: { replyBytes: 100_000 } });
  expect((await (await alice.open()).call(name, args)).status).toBe(502);
  expect((await alice.call('about')).status).toBe(404);
});

it('says that a command could not be started', async () => {
  const { alice, log } = await guarded({ command: ['no-such-program-anywhere'] });
  expect((await alice.open()).opening.status).toBe(502);
  expect(await log()).toContain('ENOENT');
});
