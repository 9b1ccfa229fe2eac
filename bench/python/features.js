import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

const textOf = ({ content }) => content[0].text;

async function eventually(condition, what) {
  for (let tries = 0; !(await condition()); tries++) {
    assert.ok(tries < 100, what);
    await sleep(100);
  }
}

/** What needs nothing but a request and its response. Each throws unless it works. */
export const CALLS = {
  async tools({ client, call }) {
    assert.ok((await client.listTools()).tools.some(({ name }) => name === 'older'));
    const { structuredContent } = await call('older', { person: { name: 'Ada', age: null } });
    assert.deepEqual(structuredContent, { name: 'Ada', age: 1 });
    assert.match(textOf(await call('fail')), /as promised/);
  },
  async 'large text'({ call }) {
    const text = 'é😀\r\n\u2028'.repeat(100_000);
    assert.ok(textOf(await call('echo', { text })) === text, 'The text came back changed');
  },
  async 'concurrent calls'({ call }) {
    const texts = Array.from({ length: 20 }, (_, index) => `call ${index}`);
    assert.deepEqual((await Promise.all(texts.map((text) => call('echo', { text })))).map(textOf), texts);
  },
  async 'resources and prompts'({ client }) {
    assert.equal((await client.readResource({ uri: 'greeting://ada' })).contents[0].text, 'Hello, ada');
    const { messages } = await client.getPrompt({ name: 'review', arguments: { code: 'this' } });
    assert.equal(messages[0].content.text, 'Review this');
  },
};

/** What needs a stream. */
export const STREAMS = {
  async logging({ call, heard }) {
    await call('log');
    assert.ok(heard.has('notifications/message'), 'No log message came');
  },
};

/** What needs a session. The SDK sends progress on the session's stream. */
export const SESSIONS = {
  async progress({ call }) {
    const steps = [];
    await call('count', {}, { onprogress: ({ progress }) => steps.push(progress) });
    assert.deepEqual(steps, [1, 2, 3]);
  },
  async cancellation({ call }) {
    const key = randomUUID();
    const cancel = new AbortController();
    await assert.rejects(call('wait', { key }, { signal: cancel.signal, onprogress: () => cancel.abort() }));
    assert.ok(cancel.signal.aborted, 'The call never began');
    const ended = async () => (await call('was_cancelled', { key })).structuredContent.result;
    await eventually(ended, 'The server went on with the call');
  },
  elicitation: async ({ call }) => assert.equal(textOf(await call('ask')), 'Ada'),
  sampling: async ({ call }) => assert.equal(textOf(await call('sample')), 'Hello'),
  roots: async ({ call }) => assert.equal(textOf(await call('roots')), 'file:///project'),
  async 'a new tool'({ call, heard }) {
    const name = randomUUID();
    await call('add_tool', { name });
    await eventually(() => heard.has('notifications/tools/list_changed'), 'It was not announced');
    assert.equal(textOf(await call(name, { text: 'new' })), 'new');
  },
};
