import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { parseConfig } from '../../../src/guard/config/load.js';
import { startGuard } from '../../../src/guard/server.js';
import { scratchFolder } from '../../support/cli.js';
import { User } from './user.js';

const USERS = {
  alice: { scopes: ['read', 'write'], claims: { org: 'acme' } },
  bob: { scopes: ['read'], claims: { org: 'acme' } },
  mallory: { scopes: ['read'], claims: { org: 'evil' } },
};

export const keyOf = (name) => `key-of-${name}-0123456789abcdef0123456789`;

export const API_KEYS = Object.entries(USERS).map(([name, rest]) => {
  process.env[`TEST_KEY_${name}`] = keyOf(name);
  return { name, key: { env: `TEST_KEY_${name}` }, ...rest };
});

export const BASKETS = {
  basket: {
    created: [{ tool: 'create_basket', field: 'basket_id' }],
    used: [{ tool: 'add_item', argument: 'basket_id' }],
    released: [{ tool: 'delete_basket', argument: 'basket_id' }],
  },
};

/** A guard in this process, with three users. `upstream` is a URL, or that whole section. */
export async function guarded(upstream, config = {}, folder = scratchFolder()) {
  const running = await startGuard(
    parseConfig({
      listen: '127.0.0.1:0',
      upstream: typeof upstream === 'string' ? { url: upstream } : upstream,
      auth: { apiKeys: API_KEYS },
      store: 'memory',
      log: { file: 'log.jsonl' },
      ...config,
      limits: { shutdownSeconds: 0.1, ...config.limits },
    }),
    folder,
  );
  let closing = null;
  const close = () => {
    closing ??= running.close();
    return closing;
  };
  onTestFinished(close);
  const user = (name) => new User(running.url, keyOf(name));
  return {
    ...running,
    close,
    user,
    alice: user('alice'),
    bob: user('bob'),
    mallory: user('mallory'),
    /** Stops the guard, so that the log is complete. */
    async log() {
      await close();
      return readFileSync(join(folder, 'log.jsonl'), 'utf8');
    },
  };
}
