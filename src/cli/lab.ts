import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { BulwarkError } from '../base/errors.js';
import { FLAWS, type Flaw, isFlaw, LEFT_OUT, WORST_FLAWS } from '../lab/flaws.js';
import type { Lab } from '../lab/lab.js';
import type { LabOptions, TlsIdentity } from '../lab/settings.js';

interface Options {
  flaw?: Flaw[];
  worst?: boolean;
  fixed?: boolean;
  list?: boolean;
  stdio?: boolean;
  auth: boolean;
  port?: number;
  idle?: number;
  upstream?: string;
  tlsKey?: string;
  tlsCert?: string;
}

const EXAMPLES = `
Examples:
  mcp-bulwark lab --audit                       audit the worst server and print the report
  mcp-bulwark lab --flaw session-owner-post     serve one flaw until Ctrl-C
  mcp-bulwark lab --fixed --port 3000           serve the correct twin
  mcp-bulwark audit -- mcp-bulwark lab --stdio --flaw tool-poisoning`;

/** The tools that the State checks need. */
const CALLS = ['create_note', 'read_note', 'prepare_report', 'place_order'];

export function define(command: Command): void {
  command
    .option('--flaw <id>', 'switch on one flaw; repeatable', addFlaw)
    .option('--worst', 'switch on every flaw that can show at once (the default without --flaw)')
    .addOption(new Option('--fixed', 'a correct server with no flaw').conflicts(['flaw', 'worst']))
    .option('--list', 'list the flaws')
    .addOption(
      new Option('--stdio', 'serve on stdin and stdout').conflicts([
        'port',
        'idle',
        'upstream',
        'tlsKey',
        'tlsCert',
      ]),
    )
    .option('--port <port>', 'port on 127.0.0.1 (default: a free one)', integer(0, 65_535))
    .option('--no-auth', 'ask for no token, as behind a guard')
    .option('--idle <seconds>', 'end a session that is idle this long (default: 1800)', integer(1, 86_400))
    .option('--upstream <url>', 'a loopback URL for the tool check_upstream to call')
    .option('--tls-key <file>', 'serve HTTPS with this PEM key')
    .option('--tls-cert <file>', 'and this PEM certificate')
    .addHelpText('after', EXAMPLES)
    .action(run);
}

function addFlaw(id: string, earlier: Flaw[] = []): Flaw[] {
  if (!isFlaw(id)) throw new InvalidArgumentError('Run `mcp-bulwark lab --list` to see the flaws.');
  return [...earlier, id];
}

function integer(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

async function run(options: Options): Promise<void> {
  if (options.list) return printFlaws();
  const worst = options.worst || !(options.flaw || options.fixed);
  const flaws = [...new Set([...(worst ? WORST_FLAWS : []), ...(options.flaw ?? [])])];
  if (options.stdio) return (await import('../lab/stdio.js')).serveLabOverStdio({ flaws });
  const settings: LabOptions = {
    flaws,
    auth: options.auth,
    port: options.port,
    idleMs: options.idle && options.idle * 1000,
    upstreamUrl: options.upstream,
    tls: await readTls(options),
  };
  const lab = await (await import('../lab/lab.js')).startLab(settings);
  try {
    await serveUntilStopped(lab, flaws, options);
  } finally {
    await lab.close();
  }
}

function printFlaws(): void {
  const ids = Object.keys(FLAWS).filter(isFlaw);
  const width = Math.max(...ids.map((id) => id.length));
  for (const id of ids) {
    const note = LEFT_OUT[id] ? ` (not in --worst: ${LEFT_OUT[id]})` : '';
    console.log(`${id.padEnd(width)}  ${FLAWS[id]}${note}`);
  }
}

async function readTls({ tlsKey, tlsCert }: Options): Promise<TlsIdentity | undefined> {
  if (!tlsKey && !tlsCert) return undefined;
  if (!tlsKey || !tlsCert) throw new BulwarkError('lab-needs-tls', '--tls-key and --tls-cert go together.');
  const { readTextFile } = await import('../base/files.js');
  return { key: await readTextFile(tlsKey), cert: await readTextFile(tlsCert) };
}

async function serveUntilStopped(lab: Lab, flaws: Flaw[], options: Options): Promise<void> {
  const stopped = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
  const { writeTextFile } = await import('../base/files.js');
  const { quote } = await import('shell-quote');
  // Only its owner can enter a folder made this way.
  const folder = await mkdtemp(join(tmpdir(), 'mcp-bulwark-lab-'));
  try {
    const file = join(folder, 'tokens.env');
    const { owner, other, narrow, foreign } = lab.tokens;
    await writeTextFile(
      file,
      `export MCP_BULWARK_TOKEN=${owner}
export MCP_BULWARK_OTHER_TOKEN=${other}
export MCP_BULWARK_NARROW_TOKEN=${narrow}
export MCP_BULWARK_FOREIGN_TOKEN=${foreign}
`,
    );
    console.log(`Streamable HTTP  ${lab.url}
HTTP+SSE         ${lab.sseUrl}
Token issuer     ${lab.issuer.url}
Flaws            ${flaws.join(' ') || 'none'}

Audit it from another terminal:
${options.auth ? `  . ${quote([file])}\n` : ''}  mcp-bulwark audit ${lab.url} --load ${CALLS.map((tool) => `--call ${tool}`).join(' ')}

Ctrl-C stops it.`);
    await stopped;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
