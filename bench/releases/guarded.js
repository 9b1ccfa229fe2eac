// Audits each flawed release directly, and then behind the guard. See docs/guard-compatibility.md.
// Usage: node bench/releases/guarded.js [CHECK…]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { audit } from './audit.js';
import { withGuard } from './guard.js';
import { folderOf, install, nameOf } from './install.js';
import { confineToLoopback } from './namespace.js';
import { withRoot, withServer } from './serve.js';
import { ROWS, STDIO_ROWS } from './table.js';

/** Flaws that no proxy can close. If one passes behind the guard, this list is out of date. */
const OUT_OF_REACH = new Map([['session-crosstalk', 'the server never sends the reply']]);

const wanted = process.argv.slice(2);
const allRows = [...ROWS, ...STDIO_ROWS];
const rows = allRows.filter(({ checks }) => wanted.length === 0 || checks.some((id) => wanted.includes(id)));
if (rows.length === 0) {
  console.error(`Choose from: ${allRows.flatMap(({ checks }) => checks).join(' ')}`);
  process.exit(2);
}
for (const { flawed } of rows) install(flawed);
confineToLoopback();

/** The server gets one token whoever calls, so the guard alone keeps the users apart. */
function auditGuardedHttp({ url, tokens, issuer }, { auth }, flags) {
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

/** The guard starts the command that the audit would have, and keeps `path` inside the same root. */
function auditGuardedStdio({ target }, _row, flags) {
  const root = target[target.indexOf('--root') + 1];
  const config = {
    upstream: { command: target.slice(target.indexOf('--') + 1) },
    tools: { rules: { '*': { arguments: { path: { roots: [root] } } } } },
  };
  // At a URL, the audit needs leave to probe a tool that is not marked read-only.
  return withGuard(config, (url) => audit({ url }, [...flags, '--root', root, '--probe-writes']));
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

/** The guard has to close the release's other flaws too, and add none. A server that dies leaves errors. */
function printRemaining({ results }, checks) {
  for (const { outcome, severity, check, message } of results) {
    if (checks.includes(check)) continue;
    const serious = outcome === 'fail' && !['info', 'low'].includes(severity);
    if (serious) process.exitCode = 1;
    if (serious || outcome === 'error')
      console.log(`${serious ? 'WRONG' : '     '}    ${outcome} ${check}: ${message}`);
  }
}

for (const row of rows) {
  const { flawed, checks, flags = [] } = row;
  const [serve, auditGuarded] = row.script ? [withRoot, auditGuardedStdio] : [withServer, auditGuardedHttp];
  const only = [...flags, ...checks.flatMap((check) => ['--only', check])];
  const direct = await serve(flawed, row, (server) => audit(server, only));
  // A server that loses replies would make every other probe wait for its timeout.
  const guardedFlags = checks.some((check) => OUT_OF_REACH.has(check)) ? only : flags;
  const { report } = await serve(flawed, row, (server) => auditGuarded(server, row, guardedFlags));
  writeFileSync(join(folderOf(flawed), `report-guarded-${checks[0]}.json`), JSON.stringify(report, null, 2));
  for (const check of checks) compare(flawed, check, [direct.report, report]);
  printRemaining(report, checks);
}
