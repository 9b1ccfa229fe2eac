// Audits each flawed release directly, and then behind the guard. See docs/guard-compatibility.md.
// Usage: node bench/releases/guarded.js [CHECK…]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { audit } from './audit.js';
import { withGuard } from './guard.js';
import { folderOf, install, nameOf } from './install.js';
import { confineToLoopback } from './namespace.js';
import { withServer } from './serve.js';
import { ROWS } from './table.js';

/** Flaws that no proxy can close. If one passes behind the guard, this list is out of date. */
const OUT_OF_REACH = new Map([['session-crosstalk', 'the server never sends the reply']]);

const wanted = process.argv.slice(2);
const rows = ROWS.filter(({ checks }) => wanted.length === 0 || checks.some((id) => wanted.includes(id)));
if (rows.length === 0) {
  console.error(`Choose from: ${ROWS.flatMap(({ checks }) => checks).join(' ')}`);
  process.exit(2);
}
for (const { flawed } of rows) install(flawed);
confineToLoopback();

/** The server gets one token whoever calls, so the guard alone keeps the users apart. */
function auditGuarded({ url, tokens, issuer }, auth, flags) {
  const config = auth
    ? {
        upstream: { url, token: { env: 'TOKEN' } },
        auth: { issuer: issuer.url },
        env: { TOKEN: tokens.owner },
      }
    : { upstream: { url } };
  return withGuard(config, async (url) =>
    audit({ url, tokens: auth ? await issuer.tokensFor(url) : {} }, flags),
  );
}

function compare(release, check, reports) {
  // A report lists its worst result first.
  const [was, is] = reports.map(({ results }) => results.find((result) => result.check === check)?.outcome);
  const excuse = OUT_OF_REACH.get(check);
  const good = was === 'fail' && (excuse ? is === 'fail' || is === 'error' : is === 'pass');
  if (!good) process.exitCode = 1;
  const verdict = good ? (excuse ? 'open ' : 'ok   ') : 'WRONG';
  console.log(
    `${verdict}  ${check.padEnd(22)}  ${nameOf(release)} ${was} -> guarded ${is}${excuse ? `: ${excuse}` : ''}`,
  );
}

/** The guard has to close the release's other flaws too, and add none. */
function printRemaining({ results }, checks) {
  for (const { outcome, severity, check, message } of results) {
    const serious = outcome === 'error' || (outcome === 'fail' && !['info', 'low'].includes(severity));
    if (!serious || checks.includes(check)) continue;
    process.exitCode = 1;
    console.log(`WRONG    ${outcome} ${check}: ${message}`);
  }
}

for (const row of rows) {
  const { flawed, checks, flags = [] } = row;
  const only = [...flags, ...checks.flatMap((check) => ['--only', check])];
  const direct = await withServer(flawed, row, (server) => audit(server, only));
  // A server that loses replies would make every other probe wait for its timeout.
  const guardedFlags = checks.some((check) => OUT_OF_REACH.has(check)) ? only : flags;
  const { report } = await withServer(flawed, row, (server) => auditGuarded(server, row.auth, guardedFlags));
  writeFileSync(join(folderOf(flawed), `report-guarded-${checks[0]}.json`), JSON.stringify(report, null, 2));
  for (const check of checks) compare(flawed, check, [direct.report, report]);
  printRemaining(report, checks);
}
