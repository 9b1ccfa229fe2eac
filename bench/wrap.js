// What wrap adds to a call, and what pin takes, by the number of tools: node bench/wrap.js [COUNT...]
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const CALLS = 200;

/** A server that does next to nothing, so that the time is ours. */
async function serve(count) {
  const property = (name) => [
    name,
    { type: 'string', description: `The ${name} of the record, as the list shows it.` },
  ];
  const tools = Array.from({ length: count }, (_, index) => ({
    name: `read_${index}`,
    description: `Reads a record of table ${index}. Returns its fields and the time of its last change. Use it after a search.`,
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(['id', 'owner', 'folder', 'revision'].map(property)),
    },
  }));
  const results = {
    initialize: JSON.stringify({
      protocolVersion: '2025-11-25',
      capabilities: { tools: {} },
      serverInfo: { name: 'bench', version: '1' },
    }),
    'tools/list': JSON.stringify({ tools }),
    'tools/call': '{"content":[{"type":"text","text":"done"}]}',
  };
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, method } = JSON.parse(line);
    if (id !== undefined)
      process.stdout.write(
        `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${results[method] ?? '{}'}}\n`,
      );
  }
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function session(args) {
  const child = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let id = 0;
  const ask = async (method, params) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
    const { value } = await lines.next();
    if (/"error"|"isError"|bulwark_withheld/.test(value)) throw new Error(value.slice(0, 300));
  };
  const ready = await timed(async () => {
    await ask('initialize', { protocolVersion: '2025-11-25', capabilities: {} });
    await ask('tools/list');
  });
  const calls = [];
  while (calls.length < CALLS)
    calls.push(await timed(() => ask('tools/call', { name: 'read_0', arguments: {} })));
  child.stdin.end();
  await once(child, 'close');
  return { ready, call: calls.sort((a, b) => a - b)[CALLS / 2] };
}

async function measure(count) {
  const folder = mkdtempSync(join(tmpdir(), 'bulwark-bench-'));
  const server = [fileURLToPath(import.meta.url), '--serve', count];
  const through = (command) => [
    MAIN,
    command,
    '--lock',
    join(folder, 'lock.json'),
    '--',
    process.execPath,
    ...server,
  ];
  const pin = await timed(() => spawnSync(process.execPath, through('pin')));
  const [direct, wrapped] = [await session(server), await session(through('wrap'))];
  rmSync(folder, { recursive: true });
  return {
    tools: Number(count),
    'pin, ms': Math.round(pin),
    'added to the start, ms': Math.round(wrapped.ready - direct.ready),
    'added to a call, ms': Number((wrapped.call - direct.call).toFixed(2)),
  };
}

const args = process.argv.slice(2);
if (args[0] === '--serve') await serve(Number(args[1]));
else {
  const rows = [];
  for (const count of args.length > 0 ? args : ['25', '1000']) rows.push(await measure(count));
  console.table(rows);
}
