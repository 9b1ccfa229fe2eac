// Audits published releases before and after a fix, and correctly built servers. See docs/lab.md.
// Usage: node bench/releases/run.js [CHECK… | correct]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { audit } from './audit.js';
import { folderOf, install, nameOf } from './install.js';
import { confineToLoopback } from './namespace.js';
import { withRoot, withServer } from './serve.js';
import { CORRECT, ROWS, STDIO_ROWS } from './table.js';

const TIMED_RUNS = 5;

const wanted = process.argv.slice(2);
const isWanted = (name) => wanted.length === 0 || wanted.includes(name);
const allRows = [...ROWS, ...STDIO_ROWS];
const rows = allRows.filter(({ checks }) => checks.some(isWanted));
const correct = isWanted('correct') ? CORRECT : [];
const names = [...allRows.flatMap(({ checks }) => checks), 'correct'];
if (!wanted.every((name) => names.includes(name))) {
  console.error(`Choose from: ${names.join(' ')}`);
  process.exit(2);
}

for (const { flawed, fixed } of rows) for (const release of [flawed, fixed]) install(release);
for (const { release } of correct) install(release);
confineToLoopback();

/** Audits a fresh server, and keeps the report beside the release for a closer look. */
async function auditRelease(release, row, label, flags) {
  const run = await (row.script ? withRoot : withServer)(release, row, (server) => audit(server, flags));
  writeFileSync(join(folderOf(release), `report-${label}.json`), JSON.stringify(run.report, null, 2));
  return run;
}

function printLine(good, ...columns) {
  if (!good) process.exitCode = 1;
  console.log([good ? 'ok   ' : 'WRONG', ...columns].join('  '));
}

function printResults(results) {
  for (const { outcome, check, message } of results) console.log(`         ${outcome} ${check}: ${message}`);
}

async function compareReleases(row) {
  const before = await auditRelease(row.flawed, row, row.checks[0], row.flags);
  const after = await auditRelease(row.fixed, row, row.checks[0], row.flags);
  for (const check of row.checks) {
    // A report lists its worst result first.
    const results = [before, after].map(({ report }) =>
      report.results.find((result) => result.check === check),
    );
    const [was, is] = results.map((result) => result?.outcome ?? 'absent');
    const good = was === 'fail' && is === 'pass';
    const times = `${before.seconds.toFixed(1)} s, ${after.seconds.toFixed(1)} s`;
    printLine(
      good,
      check.padEnd(22),
      `${nameOf(row.flawed)} ${was} -> ${nameOf(row.fixed)} ${is}`.padEnd(40),
      times,
    );
    if (!good) printResults(results.filter(Boolean));
  }
}

async function measureCorrect(row) {
  const runs = [];
  for (let count = 0; count < TIMED_RUNS; count++) runs.push(await auditRelease(row.release, row, 'default'));
  const loaded = await auditRelease(row.release, row, 'load', ['--load', '--call', 'announce']);
  const wrong = [...runs, loaded]
    .flatMap(({ report }) => report.results)
    .filter(({ outcome }) => outcome === 'fail' || outcome === 'error');
  const median = (figure) => runs.map((run) => run[figure]).sort((a, b) => a - b)[(TIMED_RUNS - 1) / 2];
  printLine(
    wrong.length === 0,
    'correctly built'.padEnd(22),
    `${nameOf(row.release)}: ${wrong.length} false alarms`.padEnd(40),
    `default audit ${median('seconds').toFixed(2)} s (CPU ${median('cpuSeconds').toFixed(2)} s),`,
    `${median('megabytes').toFixed(0)} MB`,
  );
  printResults(new Map(wrong.map((result) => [result.check, result])).values());
}

for (const row of rows) await compareReleases(row);
for (const row of correct) await measureCorrect(row);
