import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { decodeJwt } from 'jose';
import { startIssuer } from '../../dist/lab/issuer.js';
import { resolveSettings } from '../../dist/lab/settings.js';
import { folderOf } from './install.js';

/** Where the SDK's examples serve. The namespace is ours, so the port is free. */
const PORT = 3000;
const URL = `http://127.0.0.1:${PORT}/mcp`;

/** Gives `use` the arguments that have the audit start a stdio server, with a scratch folder as its root. */
export async function withRoot(release, { script }, use) {
  const scratch = await mkdtemp(join(tmpdir(), 'bench-'));
  const root = join(scratch, 'root');
  try {
    await mkdir(root);
    return await use({
      target: ['--root', root, '--', process.execPath, join(folderOf(release), script), root],
    });
  } finally {
    await rm(scratch, { recursive: true });
  }
}

/** Starts a release's server, and gives `use` its `{ url, tokens, issuer }` for as long as it takes. */
export async function withServer(release, { command: [program, ...args], auth }, use) {
  const issuer = await startIssuer(resolveSettings({}));
  const tokens = auth ? await issuer.tokensFor(URL) : {};
  const claims = Object.fromEntries(Object.values(tokens).map((token) => [token, decodeJwt(token)]));
  const server = spawn(program, args, {
    cwd: folderOf(release),
    // Our servers look tokens up in this table, as they would by introspection.
    env: {
      PATH: process.env.PATH,
      BENCH: JSON.stringify({ url: URL, port: PORT, issuer: issuer.url, claims }),
    },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  server.stderr.on('data', (text) => {
    log = `${log}${text}`.slice(-2000);
  });
  const closed = once(server, 'close');
  try {
    const deadline = Date.now() + 60_000;
    while (!(await isListening())) {
      if (server.exitCode !== null || Date.now() > deadline)
        throw new Error(`${args[0]} did not start:\n${log}`);
      await sleep(100);
    }
    return await use({ url: URL, tokens, issuer });
  } finally {
    server.kill('SIGKILL');
    await Promise.all([closed, issuer.close()]);
  }
}

async function isListening() {
  const socket = connect(PORT, '127.0.0.1');
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
