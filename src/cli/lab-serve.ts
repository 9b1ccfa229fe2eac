import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { quote } from 'shell-quote';
import { writeTextFile } from '../base/files.js';
import { TOKEN_VARIABLES, type TokenRole } from '../client/credentials.js';
import type { Lab } from '../lab/lab.js';
import type { LabOptions } from '../lab/settings.js';

/** Says how to reach and audit the lab, and keeps its tokens in a private file until a signal comes. */
export async function serveUntilStopped(lab: Lab, { flaws, auth }: LabOptions): Promise<void> {
  const stopped = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
  // Only its owner can enter a folder made this way.
  const folder = await mkdtemp(join(tmpdir(), 'mcp-bulwark-lab-'));
  try {
    const file = join(folder, 'tokens.env');
    const variables = Object.entries(TOKEN_VARIABLES) as [TokenRole, string][];
    await writeTextFile(
      file,
      variables.map(([role, name]) => `export ${name}=${lab.tokens[role]}\n`).join(''),
    );
    const calls = quote([
      ...(lab.root ? ['--same-host', '--root', lab.root] : []),
      ...lab.calls.flatMap((tool) => ['--call', tool]),
    ]);
    console.log(`Streamable HTTP  ${lab.url}
HTTP+SSE         ${lab.sseUrl}
Token issuer     ${lab.issuer.url}
Flaws            ${flaws?.join(' ') || 'none'}

Audit it from another terminal:`);
    if (auth) console.log(`  . ${quote([file])}`);
    console.log(`  mcp-bulwark audit --load ${calls} ${lab.url}\n\nCtrl-C stops it.`);
    await stopped;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
