// Audits published clients, and compares every verdict with what their source says. See docs/auditing-clients.md.
// Usage: node bench/clients/run.js [mcp-remote | v1 | v2]
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { folderOf, install } from '../releases/install.js';
import { confineToLoopback } from '../releases/namespace.js';
import { mistakesIn, ROWS } from './table.js';

const CLI = join(import.meta.dirname, '../../dist/cli/main.js');

const rows = ROWS.filter(({ name }) => name.startsWith(process.argv[2] ?? ''));
if (rows.length === 0) {
  console.error(`Choose from: ${ROWS.map(({ name }) => name).join(', ')}`);
  process.exit(2);
}
for (const { release } of rows) install(release);
confineToLoopback();

for (const row of rows) {
  const cwd = folderOf(row.release);
  cpSync(join(import.meta.dirname, 'sdk-client.mjs'), join(cwd, 'sdk-client.mjs'));
  // Clients store their tokens under the home folder.
  const HOME = mkdtempSync(join(tmpdir(), 'bench-home-'));
  const started = performance.now();
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [CLI, 'audit-client', '--format', 'json', ...row.flags, '--', process.execPath, ...row.args],
    { cwd, env: { HOME, PATH: process.env.PATH }, encoding: 'utf8' },
  );
  const seconds = (performance.now() - started) / 1000;
  rmSync(HOME, { recursive: true });
  if (!stdout) throw new Error(`The audit gave no report:\n${stderr}`);
  writeFileSync(join(cwd, `report-${row.name.replace(' ', '-')}.json`), stdout);
  const mistakes = mistakesIn(JSON.parse(stdout), row);
  if (mistakes.length > 0) process.exitCode = 1;
  const verdict = mistakes.length > 0 ? 'WRONG' : 'ok   ';
  console.log(
    `${verdict}  ${row.name.padEnd(18)}  ${row.fails.length} expected failures  ${seconds.toFixed(0)} s`,
  );
  for (const mistake of mistakes) console.log(`         ${mistake}`);
}
