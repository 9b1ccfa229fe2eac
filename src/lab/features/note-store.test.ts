import { Client } from '@modelcontextprotocol/client';
import { InMemoryTransport } from '@modelcontextprotocol/server';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ALL_SCOPES, toAuthInfo } from '../caller.js';
import { Servers } from '../servers.js';
import { resolveSettings } from '../settings.js';

/** An official client whose every message arrives as `user`, with no socket between. */
async function signIn(servers, user) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const send = near.send.bind(near);
  near.send = (message) => send(message, { authInfo: toAuthInfo({ user, scopes: ALL_SCOPES }) });
  await servers.connect(far);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(near);
  return (name, args) => client.callTool({ name, arguments: args });
}

describe.each([
  [':', 'user-first', (handle) => `svc:${handle}`],
  ['|', 'handle-first', (handle) => `${handle}|svc`],
])('the same traffic, with separator %s and order %s', (separator, order, moveBoundary) => {
  it.each([
    ['handle', { readsByHandle: true, readsByBoundary: false, overwrites: true }],
    ['joined', { readsByHandle: false, readsByBoundary: true, overwrites: true }],
    ['tuple', { readsByHandle: false, readsByBoundary: false, overwrites: false }],
  ])('on %s keys', async (keys, expected) => {
    const settings = resolveSettings({ handles: { keys, separator, order } });
    const servers = await Servers.start(settings);
    onTestFinished(() => servers.close());
    const owner = await signIn(servers, settings.users.owner);
    const other = await signIn(servers, settings.users.other);
    const handle = (await owner('create_note', { text: 'marker' })).structuredContent.note_id;
    const reads = async (call, note_id) =>
      (await call('read_note', { note_id })).content[0].text === 'marker';

    expect(await reads(owner, handle)).toBe(true);
    const readsByHandle = await reads(other, handle);
    const readsByBoundary = await reads(other, moveBoundary(handle));
    for (const note_id of [handle, moveBoundary(handle)])
      await other('update_note', { note_id, text: 'changed' });
    expect({ readsByHandle, readsByBoundary, overwrites: !(await reads(owner, handle)) }).toEqual(expected);
  });
});
