// Runs the official conformance suite on a server directly and through the guard, and compares each check.
// See docs/guard-compatibility.md.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { withGuard } from '../releases/guard.js';
import { folderOf, install } from '../releases/install.js';
import { confineToLoopback } from '../releases/namespace.js';
import { withServer } from '../releases/serve.js';

const SUITE = { registry: 'npm', packages: ['@modelcontextprotocol/conformance@0.2.0-alpha.12'] };
const REVISIONS = ['2025-11-25', '2026-07-28'];
/**
 * With the defaults, no scenario may be lost. The suite also calls tools that a server does not list, so
 * only with those allowed can every single check be asked for.
 */
const GUARDS = [
  { label: 'defaults' },
  { label: 'unlisted-tools', tools: { allowUnchecked: ['*'] }, everyCheck: true },
];
const USAGE = `Usage, on Node 22 or later:
  node bench/conformance/run.js URL          a server that is running
  node bench/conformance/run.js -- COMMAND…  one that serves http://127.0.0.1:3000/mcp, started for each run`;

const [target, ...command] = process.argv.slice(2);
if (
  Number.parseInt(process.versions.node, 10) < 22 ||
  !(target === '--' ? command[0] : URL.canParse(target))
) {
  console.error(USAGE);
  process.exit(2);
}
install(SUITE);
if (target === '--') confineToLoopback();

function withTarget(use) {
  if (target !== '--') return use({ url: target });
  return withServer(SUITE, { command: ['env', '--chdir', process.cwd(), ...command] }, use);
}

/** Each scenario's checks, by its name. The suite's own files stay in the cache, for a closer look. */
async function runSuite(url, revision, label) {
  const output = join(folderOf(SUITE), 'results', `${revision}-${label}`);
  rmSync(output, { recursive: true, force: true });
  const program = join(folderOf(SUITE), 'node_modules/.bin/conformance');
  const args = [program, 'server', '--url', url, '--requirements', revision, '-o', output];
  await once(spawn(process.execPath, args, { stdio: ['ignore', 'ignore', 'inherit'] }), 'close');
  return new Map(
    readdirSync(output).map((folder) => [
      folder.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, ''),
      JSON.parse(readFileSync(join(output, folder, 'checks.json'), 'utf8')),
    ]),
  );
}

const succeeded = ({ status }) => status === 'SUCCESS';
const passes = (checks) => checks.some(succeeded) && !checks.some(({ status }) => status === 'FAILURE');

function tally(run) {
  const scenarios = [...run.values()];
  return `${scenarios.filter(passes).length} of ${run.size} scenarios (${scenarios.flat().filter(succeeded).length} checks)`;
}

/** The checks of a scenario that succeed less often through the guard. One id may be checked several times. */
function lostChecks(direct, guarded) {
  const successes = (checks, id) => checks.filter((check) => check.id === id && succeeded(check)).length;
  return [...new Set(direct.map(({ id }) => id))].filter(
    (id) => successes(guarded, id) < successes(direct, id),
  );
}

function compare(direct, guarded, everyCheck) {
  let good = [...direct.values()].some(passes);
  const notes = [];
  for (const [scenario, before] of direct) {
    const after = guarded.get(scenario) ?? [];
    const lost = lostChecks(before, after);
    const broken = passes(before) && !passes(after);
    if (broken || (everyCheck && lost.length > 0)) good = false;
    if (broken) notes.push(`${scenario} passes only directly`);
    for (const id of lost) {
      const check = after.find((check) => check.id === id && !succeeded(check));
      notes.push(
        `${scenario}, ${id}: ${check ? `${check.status} ${check.errorMessage ?? ''}` : 'not reached'}`,
      );
    }
  }
  return { good, notes };
}

for (const revision of REVISIONS) {
  const direct = await withTarget(({ url }) => runSuite(url, revision, 'direct'));
  console.log(`       ${revision}  ${'direct'.padEnd(16)}${tally(direct)}`);
  for (const { label, tools, everyCheck } of GUARDS) {
    const guarded = await withTarget(({ url }) =>
      withGuard({ upstream: { url }, tools }, (url) => runSuite(url, revision, label)),
    );
    const { good, notes } = compare(direct, guarded, everyCheck);
    if (!good) process.exitCode = 1;
    console.log(`${good ? 'ok   ' : 'WRONG'}  ${revision}  ${label.padEnd(16)}${tally(guarded)}`);
    for (const note of notes) console.log(`         ${note}`);
  }
}
