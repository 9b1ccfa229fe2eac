import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/**
 * Runs the built `guard` command on a free port with this configuration and a new default store, and
 * gives `use` its URL for as long as it takes. `env` holds the secrets that the configuration names.
 */
export async function withGuard({ env, ...config }, use) {
  const folder = mkdtempSync(join(tmpdir(), 'bulwark-bench-'));
  const file = join(folder, 'bulwark.yaml');
  writeFileSync(file, JSON.stringify({ listen: '127.0.0.1:0', ...config }));
  const guard = spawn(process.execPath, [CLI, 'guard', '--config', file], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const closed = once(guard, 'close');
  try {
    return await use(await announcedUrl(guard));
  } finally {
    guard.kill();
    await closed;
    rmSync(folder, { recursive: true });
  }
}

function announcedUrl(guard) {
  return new Promise((resolve, reject) => {
    let said = '';
    guard.stderr.on('data', (text) => {
      said += text;
      const [, url] = /listening on ([^\s,]+)[\s,]/.exec(said) ?? [];
      if (url) resolve(url);
    });
    guard.on('close', () => reject(new Error(`The guard did not start:\n${said}`)));
  });
}
