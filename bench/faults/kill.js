// Kills the guard with SIGKILL while it mints, and then checks each handle that a client received.
// Usage: node bench/faults/kill.js [KILLS]
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const KILLS = Number(process.argv[2] ?? 100);
const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const KEYS = { alice: randomUUID(), bob: randomUUID() };
const MINTERS = ['alice', 'bob', 'alice', 'bob', 'alice', 'bob', 'alice', 'bob'];

async function portOf(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

const upstream = createServer(async (request, response) => {
  const { id, method } = await json(request).catch(() => ({}));
  const tools = ['make', 'use'].map((name) => ({ name, inputSchema: { type: 'object' } }));
  const result =
    method === 'tools/list' ? { tools } : { content: [], structuredContent: { id: randomUUID() } };
  response
    .writeHead(200, { 'content-type': 'application/json' })
    .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
});
const spare = createServer();
const listen = `127.0.0.1:${await portOf(spare)}`;
const folder = mkdtempSync(join(tmpdir(), 'bulwark-kill-'));
const config = join(folder, 'bulwark.yaml');
writeFileSync(
  config,
  JSON.stringify({
    listen,
    upstream: { url: `http://127.0.0.1:${await portOf(upstream)}/mcp`, survey: false },
    auth: { apiKeys: Object.keys(KEYS).map((name) => ({ name, key: { env: name } })) },
    handles: { thing: { created: [{ tool: 'make', field: 'id' }], used: [{ tool: 'use', argument: 'id' }] } },
    limits: { callsPerMinute: 1e9 },
  }),
);
spare.close();

async function call(user, name, args) {
  const response = await fetch(`http://${listen}/mcp`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${KEYS[user]}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } }),
  });
  return (await response.json()).result;
}

/** Runs `work` against a fresh guard on the same store, and kills that guard. */
async function withGuard(work) {
  const child = spawn(process.execPath, [MAIN, 'guard', '--config', config], { env: KEYS, stdio: 'ignore' });
  const exited = once(child, 'exit');
  try {
    for (let tries = 0; !(await call('alice', 'use', {}).catch(() => false)); await sleep(25))
      if (child.exitCode !== null || ++tries > 2000) throw new Error('The guard did not start.');
    await work();
  } finally {
    child.kill('SIGKILL');
    await exited;
  }
}

const received = [];
const counts = { kills: 0, cutOff: 0, lost: 0, leaked: 0 };
try {
  for (; counts.kills < KILLS; counts.kills++) {
    const enough = received.length + 10 + Math.random() * 20;
    let minting = [];
    await withGuard(async () => {
      minting = MINTERS.map(async (user) => {
        for (;;) received.push([user, (await call(user, 'make', {})).structuredContent.id]);
      }).map((minter) => minter.catch(() => counts.cutOff++));
      const { cutOff } = counts;
      while (received.length < enough) {
        if (counts.cutOff > cutOff) throw new Error('A creating call failed before the kill.');
        await sleep(1);
      }
    });
    await Promise.all(minting);
  }
  await withGuard(async () => {
    for (const [owner, id] of received) {
      const [own, other] = await Promise.all(
        [owner, owner === 'alice' ? 'bob' : 'alice'].map((user) => call(user, 'use', { id })),
      );
      if (!own?.structuredContent) counts.lost++;
      if (!other?.isError) counts.leaked++;
    }
  });
} finally {
  upstream.close().closeAllConnections();
  rmSync(folder, { recursive: true, force: true });
}
process.stdout.write(`${JSON.stringify({ ...counts, received: received.length })}\n`);
process.exitCode = counts.lost + counts.leaked > 0 ? 1 : 0;
