import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, vi } from 'vitest';
import {
  alive,
  ask,
  initialize,
  initializes,
  openSession,
  openStream,
  PING,
  rpc,
  served,
  showsOnlyWhenOn,
} from './support.js';

async function openSse(lab, token = lab.tokens.owner, query = '') {
  const stream = await openStream(lab.sseUrl + query, { token });
  const endpoint = await vi.waitUntil(() => /data: (\S+)/.exec(stream.text)?.[1], 30_000);
  return Object.assign(stream, { url: new URL(endpoint, lab.url) });
}

async function takesSseStream(lab, token) {
  const { url } = await openSse(lab);
  return (await openSse(lab, token, url.search)).url.href === url.href;
}

describe('over Streamable HTTP', () =>
  showsOnlyWhenOn([
    ['session-id-predictable', async (lab) => (await openSession(lab)) === 'session-1001'],
    [
      'session-fixation',
      async (lab) => (await initialize(lab, { session: 'mine' })).headers['mcp-session-id'] === 'mine',
    ],
    ['session-as-auth', async (lab) => served(lab.url, { session: await openSession(lab), body: PING })],
    [
      'session-owner-post',
      async (lab) =>
        served(lab.url, { token: lab.tokens.other, session: await openSession(lab), body: PING }),
    ],
    [
      'session-owner-stream',
      async (lab) =>
        (await openStream(lab.url, { token: lab.tokens.other, session: await openSession(lab) })).status ===
        200,
    ],
    [
      'session-owner-delete',
      async (lab) => {
        const session = await openSession(lab);
        await ask(lab.url, { token: lab.tokens.other, session, method: 'DELETE' });
        return !(await alive(lab, session));
      },
    ],
    [
      'session-stream-replaced',
      async (lab) => {
        const request = { token: lab.tokens.owner, session: await openSession(lab) };
        const streams = [await openStream(lab.url, request), await openStream(lab.url, request)];
        await ask(lab.url, {
          ...request,
          body: rpc('tools/call', { name: 'announce', arguments: { text: 'news' } }),
        });
        return (
          (await vi.waitUntil(() => streams.find(({ text }) => text.includes('news')), 30_000)) === streams[1]
        );
      },
    ],
    [
      'session-event-replay',
      async (lab) => {
        const own = { token: lab.tokens.owner, session: await openSession(lab) };
        const reply = await ask(lab.url, {
          ...own,
          body: rpc('tools/call', { name: 'echo', arguments: { text: 'marker' } }),
        });
        const headers = { 'last-event-id': /^id: (.+)/m.exec(reply.text)[1] };
        expect((await ask(lab.url, { ...own, headers })).text).toContain('marker');
        const session = await openSession(lab, lab.tokens.other);
        return (await ask(lab.url, { token: lab.tokens.other, session, headers })).text.includes('marker');
      },
    ],
    [
      'session-after-delete',
      async (lab) => {
        const session = await openSession(lab);
        await ask(lab.url, { token: lab.tokens.owner, session, method: 'DELETE' });
        return alive(lab, session);
      },
    ],
    [
      'session-privilege-change',
      async (lab) =>
        served(lab.url, {
          token: lab.tokens.narrow,
          session: await openSession(lab),
          body: rpc('tools/call', { name: 'server_status' }),
        }),
    ],
    [
      'session-unbounded',
      async (lab) => {
        const first = await openSession(lab);
        await openSession(lab);
        return alive(lab, first);
      },
      { maxSessions: 2 },
    ],
    [
      'session-starvation',
      async (lab) => {
        for (let count = 0; count < 3; count++) await openSession(lab);
        return !(await initializes(lab, { token: lab.tokens.other }));
      },
      { maxSessions: 2 },
    ],
    [
      'session-no-expiry',
      async (lab) => {
        const session = await openSession(lab);
        // The lab's timer is in this process and is due first, however loaded the machine is.
        await sleep(50);
        return alive(lab, session);
      },
      { idleMs: 10 },
    ],
  ]));

describe('over HTTP+SSE', () =>
  showsOnlyWhenOn([
    ['session-id-predictable', async (lab) => (await openSse(lab)).url.search === '?sessionId=session-1001'],
    [
      'session-fixation',
      async (lab) => (await openSse(lab, undefined, '?sessionId=mine')).url.search === '?sessionId=mine',
    ],
    ['session-as-auth', async (lab) => served((await openSse(lab)).url, { body: PING })],
    [
      'session-owner-post',
      async (lab) => served((await openSse(lab)).url, { token: lab.tokens.other, body: PING }),
    ],
    ['session-owner-stream', (lab) => takesSseStream(lab, lab.tokens.other)],
    ['session-stream-replaced', (lab) => takesSseStream(lab, lab.tokens.owner)],
    [
      'session-crosstalk',
      async (lab) => {
        const streams = [await openSse(lab), await openSse(lab, lab.tokens.other)];
        await ask(streams[0].url, { token: lab.tokens.owner, body: PING });
        return (
          (await vi.waitUntil(() => streams.find(({ text }) => text.includes('result')), 30_000)) ===
          streams[1]
        );
      },
    ],
    [
      'session-unbounded',
      async (lab) => {
        await openSse(lab);
        return (await openStream(lab.sseUrl, { token: lab.tokens.owner })).status === 200;
      },
      { maxSessions: 2 },
    ],
    [
      'http-content-type',
      async (lab) =>
        served((await openSse(lab)).url, {
          token: lab.tokens.owner,
          body: PING,
          headers: { 'content-type': 'text/plain' },
        }),
    ],
    [
      'auth-bypass',
      async (lab) => (await openStream(lab.sseUrl, {})).status === 200,
      { bypass: 'transport' },
    ],
  ]));
