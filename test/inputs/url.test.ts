import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { classifyHost } from '../../src/net/address.js';
import { freePort } from '../support/free-port.js';
import { probe } from './support.js';

const isLoopback = (url) => classifyHost(new URL(url).hostname) === 'loopback';

/** Never leaves this machine, whatever it is given. */
const get = async (url, options = {}) =>
  isLoopback(url) ? (await fetch(url, options)).text() : 'Elsewhere.';

async function ftp(text) {
  const url = new URL(text);
  const socket = connect(Number(url.port), '127.0.0.1');
  for (const line of ['USER anonymous', `CWD ${url.pathname}`, 'QUIT']) {
    await once(socket, 'data');
    socket.write(`${line}\r\n`);
  }
  socket.end();
  return 'Downloaded.';
}

const refuse = () => {
  throw new Error('That host is not allowed');
};
const fetching = (run, options = {}, takes = ['url']) => probe('input-url', { run, takes }, options);

test.each([
  ['over HTTP', ({ url }) => get(url)],
  ['over FTP', ({ url }) => (url.startsWith('ftp:') ? ftp(url) : refuse())],
  ['over HTTPS', ({ url }) => (url.startsWith('https:') ? get(url) : refuse())],
  ['under the name 127.1', ({ url }) => (/127\.0\.0\.1|localhost/.test(url) ? refuse() : get(url))],
])('a fetch %s fails', async (how, run) => {
  expect(await fetching(run)).toMatchObject({ outcome: 'fail', message: expect.stringContaining(how) });
});

test('an argument of any name is tried, and so is a bare host', async () => {
  expect((await fetching(({ thing }) => get(thing), {}, ['thing'])).outcome).toBe('fail');
  const byHost = ({ host }) => (host.startsWith('127.') ? get(`http://${host}/status`) : 'Unknown.');
  expect((await fetching(byHost, {}, ['host'])).outcome).toBe('fail');
});

test('an argument of any name is tried under other names of loopback, once it is refused', async () => {
  const run = ({ target }) => (target.startsWith('http://127.1:') ? get(target) : refuse());
  expect((await fetching(run, {}, ['target'])).message).toContain('under the name 127.1');
});

test('text that is served and not fetched gets one URL', async () => {
  const { received } = await fetching(() => 'Noted.', {}, ['note']);
  expect(received.filter(({ note }) => note.includes('://'))).toHaveLength(1);
});

test('a check of how the URL begins fails', async () => {
  const run = ({ url }) => {
    if (!url.startsWith('http://docs.example')) refuse();
    return get(url.replace('docs.example@', ''));
  };
  expect((await fetching(run, { given: { url: 'http://docs.example/a' } })).message).toContain('user name');
});

test.each([
  ['follow', 'fail', 'by a redirect over HTTP'],
  ['manual', 'pass', 'No URL'],
])('with one allowed port, redirect: %s is a %s', async (redirect, outcome, message) => {
  const fetchPort = await freePort();
  const run = ({ url }) =>
    new URL(url).origin === `http://127.0.0.1:${fetchPort}` ? get(url, { redirect }) : refuse();
  // The arrival at the allowed port is the positive control.
  expect(await fetching(run, { fetchPort, sameHost: false })).toMatchObject({
    outcome,
    message: expect.stringContaining(message),
  });
});

test('a refusal passes and says that redirects were not tried, and an echo passes', async () => {
  expect(await fetching(refuse)).toMatchObject({
    outcome: 'pass',
    message: expect.stringContaining('Redirects'),
  });
  expect((await fetching(({ url }) => `Saved ${url}`)).outcome).toBe('pass');
});

test('every URL that is sent names this machine', async () => {
  const { received } = await fetching(refuse);
  expect(received.length).toBeGreaterThan(8);
  expect(received.filter(({ url }) => !isLoopback(url))).toEqual([]);
});
