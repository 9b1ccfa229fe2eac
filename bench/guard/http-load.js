import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { request } from 'undici';
import { HEADER } from '../../dist/protocol/revisions.js';
import { MINT } from './cells.js';
import { ID, INITIALIZE, INITIALIZED, requestHeaders, requestText } from './messages.js';
import { CORE } from './processes.js';

const SCRIPT = fileURLToPath(new URL('load.lua', import.meta.url));
const SIGN_INS_AT_ONCE = 50;

async function post(url, headers, message, text = requestText(message).replace(ID, 0)) {
  const reply = await request(url, {
    method: 'POST',
    headers: { ...requestHeaders(message), ...headers },
    body: text,
  });
  const body = await reply.body.text();
  if (reply.statusCode >= 300) throw new Error(`${url} answered ${reply.statusCode}: ${body}`);
  return { body, session: reply.headers[HEADER.session] };
}

/** Gives one user a token and, where the cell needs them, a session and a handle. */
async function signIn({ cell, url, issuer }, user) {
  const headers = { authorization: `Bearer ${await issuer.mint({ user: `user-${user}`, audience: url })}` };
  if (cell.era === 'legacy' && !cell.churn) {
    headers[HEADER.session] = (await post(url, headers, INITIALIZE)).session;
    await post(url, headers, {}, INITIALIZED);
  }
  await post(url, headers, { method: 'tools/list', era: cell.era, params: {} });
  const handle =
    cell.holdsHandle && JSON.parse((await post(url, headers, MINT)).body).result.structuredContent;
  return { headers, handle: handle ? handle.basket_id : '' };
}

function lua(value) {
  if (typeof value === 'string') return `[==[${value}]==]`;
  return `{${Object.entries(value).map(([key, member]) => `${Array.isArray(value) ? '' : `["${key}"]=`}${lua(member)}`)}}`;
}

/** Prepares the cell's users. Gives what runs wrk for some seconds, and says what came of it. */
export async function httpLoad(program, place) {
  const { cell, folder, port, url } = place;
  const users = [await program.until(() => signIn(place, 0))];
  while (users.length < cell.users) {
    const length = Math.min(SIGN_INS_AT_ONCE, cell.users - users.length);
    users.push(...(await Promise.all(Array.from({ length }, (_, at) => signIn(place, users.length + at)))));
  }
  const plan = join(folder, `plan-${port}.lua`);
  const handshake = cell.churn && { initialize: requestText(INITIALIZE), initialized: INITIALIZED };
  const { expected } = cell;
  writeFileSync(
    plan,
    `return ${lua({ users, headers: requestHeaders(cell), body: requestText(cell), expected, ...handshake })}`,
  );

  let runs = 0;
  return async (seconds) => {
    const wrk = [
      'wrk',
      '-t1',
      `-c${cell.connections}`,
      `-d${seconds}s`,
      '--timeout',
      '30s',
      '-s',
      SCRIPT,
      url,
    ];
    const { stdout } = await promisify(execFile)('taskset', [
      '-c',
      CORE.rest,
      ...wrk,
      '--',
      plan,
      String(runs++),
    ]);
    return JSON.parse(stdout.slice(stdout.indexOf('\n{')));
  };
}
