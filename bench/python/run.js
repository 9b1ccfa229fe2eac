// The official TypeScript clients use a server of the official Python SDK through the guard, with a token.
// See docs/guard-compatibility.md. Usage: node bench/python/run.js
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startIssuer } from '../../dist/lab/issuer.js';
import { resolveSettings } from '../../dist/lab/settings.js';
import { withGuard } from '../releases/guard.js';
import { folderOf, install } from '../releases/install.js';
import { confineToLoopback } from '../releases/namespace.js';
import { withServer } from '../releases/serve.js';
import { CLIENTS, connect } from './clients.js';
import { CALLS, SESSIONS, STREAMS } from './features.js';

const SDK = { registry: 'conda-forge', packages: ['mcp=1.28.1'] };
const SERVER = [join(folderOf(SDK), 'bin/python'), fileURLToPath(new URL('server.py', import.meta.url))];
const ALL = { ...CALLS, ...STREAMS, ...SESSIONS };

/** The server's arguments, and what the SDK can do when it is run that way. */
const UPSTREAMS = [
  [['streamable-http'], ALL],
  [['streamable-http', 'stateless_http'], { ...CALLS, ...STREAMS }],
  [['streamable-http', 'json_response'], CALLS],
  [['sse'], ALL],
  [['stdio'], ALL],
];

install(SDK);
confineToLoopback();
const issuer = await startIssuer(resolveSettings({}));

function withUpstream(args, use) {
  const command = [...SERVER, ...args];
  return args[0] === 'stdio' ? use({ command }) : withServer(SDK, { command }, ({ url }) => use({ url }));
}

async function failuresOf(name, url, features) {
  const connection = await connect(name, url, await issuer.mint({ user: name, audience: url }));
  const failures = [];
  for (const [feature, use] of Object.entries(features))
    await use(connection).catch(({ message }) => failures.push(`${feature}: ${message}`));
  await connection.client.close();
  return failures;
}

async function tryClients(url, args, features) {
  for (const name of Object.keys(CLIENTS)) {
    const failures = await failuresOf(name, url, features).catch(({ message }) => [`connecting: ${message}`]);
    if (failures.length > 0) process.exitCode = 1;
    const columns = [
      args.join(' ').padEnd(32),
      name.padEnd(18),
      `${Object.keys(features).length} features tried`,
    ];
    console.log(failures.length === 0 ? 'ok   ' : 'WRONG', ...columns);
    for (const failure of failures) console.log(`         ${failure}`);
  }
}

for (const [args, features] of UPSTREAMS) {
  await withUpstream(args, (upstream) =>
    withGuard({ upstream, auth: { issuer: issuer.url } }, (url) => tryClients(url, args, features)),
  );
}
await issuer.close();
