import { expect, it, onTestFinished } from 'vitest';
import { Reach } from '../../src/auth/reach.js';
import { getJson } from '../../src/auth/send.js';
import { serve } from './support.js';

/** The target is only classified, and never contacted. */
function reachFrom(target, options = {}) {
  const reach = new Reach(new URL(target), { timeoutMs: 30_000, ...options });
  onTestFinished(() => reach.close());
  return reach;
}

it('does not follow a remote target to this machine, however that is spelled', async () => {
  const { origin, log } = await serve(() => ({}));
  for (const host of ['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]']) {
    const sent = reachFrom('https://203.0.113.1/mcp').send(getJson(origin.replace('127.0.0.1', host)));
    await expect(sent).rejects.toMatchObject({ code: 'address-refused' });
  }
  expect(log).toEqual([]);
});

it("sends the user's headers to the target alone, and bounds each reply", async () => {
  const target = await serve(() => ({ body: 'x'.repeat(2 * 1024 * 1024) }));
  const issuer = await serve(() => ({}));
  const reach = reachFrom(target.url, { headers: { 'x-gateway': 'mine' } });
  await expect(reach.send(getJson(target.url))).rejects.toThrow(/larger than/);
  await reach.send(getJson(issuer.origin));
  expect([target, issuer].map(({ log }) => log[0].headers['x-gateway'])).toEqual(['mine', undefined]);
});
