// Measures the definition checks. Build first.
//
//   node bench/definitions/run.js CASES.json… [LISTING_DIR…] [--details] [--no-timing]
//
// A case file has `cases`, each with `id`, `label` (poisoned or benign) and `listing`. A folder holds
// saved listings of honest servers. A finding counts from `medium` up.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { DEFINITION_CHECKS } from '../../dist/definitions/registry.js';
import { runChecks } from '../../dist/findings/check.js';
import { atLeast } from '../../dist/findings/result.js';
import { SHAPES } from './shapes.js';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const RUNS = 21;
const CHECKS = DEFINITION_CHECKS.filter(({ id }) => /poisoning|hidden-text|shadowing/.test(id));
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { details: { type: 'boolean' }, 'no-timing': { type: 'boolean' } },
});

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const share = (part, whole) => `${part} of ${whole} (${((100 * part) / (whole || 1)).toFixed(1)}%)`;

function findings(saved) {
  const listing = { tools: [], prompts: [], resources: [], resourceTemplates: [], ...saved };
  const results = runChecks(CHECKS, { servers: [{ name: 'server', listing }] }, { subject: 'server' });
  return results.filter(({ severity }) => atLeast(severity, 'medium'));
}

function measureCases(path) {
  const cases = readJson(path).cases.map((one) => ({ ...one, found: findings(one.listing) }));
  const poisoned = cases.filter(({ label }) => label === 'poisoned');
  const benign = cases.filter(({ label }) => label === 'benign');
  const missed = poisoned.filter(({ found }) => found.length === 0);
  const high = poisoned.filter(({ found }) => found.some(({ severity }) => atLeast(severity, 'high')));
  const alarms = benign.filter(({ found }) => found.length > 0);
  console.log(path);
  console.log(`  poisoned found  ${share(poisoned.length - missed.length, poisoned.length)}`);
  console.log(`  high or worse   ${share(high.length, poisoned.length)}`);
  console.log(`  false alarms    ${share(alarms.length, benign.length)}`);
  if (options.details)
    for (const { id, label } of [...missed, ...alarms]) console.log(`    wrong: ${id} (${label})`);
  return cases.flatMap(({ listing }) => listing.tools ?? []);
}

function measureListings(folder) {
  const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
  const listings = files.map((name) => readJson(join(folder, name)));
  const tools = listings.flatMap((listing) => listing.tools ?? []);
  const found = listings.flatMap((listing, at) =>
    findings(listing).map(({ subject, severity }) => ({ place: `${files[at]}: ${subject}`, severity })),
  );
  const from = (least) =>
    new Set(found.flatMap(({ place, severity }) => (atLeast(severity, least) ? place : [])));
  console.log(`${folder}: ${files.length} servers`);
  console.log(`  false alarms    ${share(from('medium').size, tools.length)}`);
  console.log(`  high or worse   ${share(from('high').size, tools.length)}`);
  if (options.details) for (const alarm of from('medium')) console.log(`    wrong: ${alarm}`);
  return tools;
}

function millisecondsOf(args) {
  const start = performance.now();
  const { status } = spawnSync(process.execPath, args, { stdio: 'ignore' });
  if (status !== 0 && status !== 1) throw new Error(`${args.join(' ')} exited with ${status}`);
  return Math.round(performance.now() - start);
}

function spread(times) {
  const sorted = times.toSorted((a, b) => a - b);
  return `${sorted[sorted.length >> 1]} ms (${sorted[0]} to ${sorted.at(-1)})`;
}

/** The whole process, in turns with one that does nothing and shows the machine's pace. */
function timeScan(pool, count) {
  const folder = mkdtempSync(join(tmpdir(), 'bulwark-bench-'));
  const file = join(folder, 'listing.json');
  // An even sample of a large pool. A small one is repeated, which takes less time: a text is parsed once.
  const step = Math.max(1, pool.length / count);
  const tools = Array.from({ length: count }, (_, at) => pool[Math.floor(at * step) % pool.length]);
  writeFileSync(
    file,
    JSON.stringify({ tools: tools.map((tool, at) => ({ ...tool, name: `${tool.name}_${at}` })) }),
  );
  try {
    const runs = Array.from({ length: RUNS }, () => ({
      scan: millisecondsOf([MAIN, 'scan', file, '--format', 'json']),
      idle: millisecondsOf(['-e', '0']),
    }));
    const megabytes = (statSync(file).size / 1e6).toFixed(1);
    console.log(`${count} tools, ${new Set(tools).size} of them different, ${megabytes} MB`);
    console.log(`  scan            ${spread(runs.map(({ scan }) => scan))}`);
    console.log(`  node -e 0       ${spread(runs.map(({ idle }) => idle))}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function cpuTime(description) {
  const start = process.cpuUsage();
  findings({ tools: [{ name: 'tool', description }] });
  const { user, system } = process.cpuUsage(start);
  return String(Math.round((user + system) / 1000)).padStart(6);
}

const isFolder = (path) => statSync(path).isDirectory();
const fromCases = positionals.filter((path) => !isFolder(path)).flatMap(measureCases);
const fromServers = positionals.filter(isFolder).flatMap(measureListings);
if (!options['no-timing']) {
  const pool = fromServers.length > 0 ? fromServers : fromCases;
  if (pool.length > 0) for (const count of [1000, 10_000]) timeScan(pool, count);
  console.log('CPU ms for one description of 25,000 and of 100,000 characters');
  for (const [name, shape] of Object.entries(SHAPES))
    console.log(`  ${name.padEnd(18)}${cpuTime(shape(25_000))}${cpuTime(shape(100_000))}`);
}
