import { type Command, InvalidArgumentError, Option } from 'commander';
import { BulwarkError } from '../base/errors.js';
import type { Report } from '../findings/report.js';
import { FLAWS, type Flaw, isFlaw, LEFT_OUT, WORST_FLAWS } from '../lab/flaws.js';
import type { Lab } from '../lab/lab.js';
import type { LabOptions } from '../lab/settings.js';
import type { TlsIdentity } from '../net/listen.js';
import { runLongWork } from './long-work.js';
import { parseDuration } from './parsers.js';
import { addReportOptions, deliverReport, type ReportOptions } from './report-options.js';

interface Flags extends ReportOptions {
  flaw?: Flaw[];
  worst?: boolean;
  fixed?: boolean;
  list?: boolean;
  audit?: boolean;
  stdio?: boolean;
  inputs?: boolean;
  auth: boolean;
  port?: number;
  idle?: number;
  upstream?: string;
  tlsKey?: string;
  tlsCert?: string;
}

const EXAMPLES = `
The report options go with --audit.

Examples:
  mcp-bulwark lab --audit                       audit the worst server and print the report
  mcp-bulwark lab --flaw session-owner-post     serve one flaw until Ctrl-C
  mcp-bulwark lab --fixed --port 3000           serve the correct twin
  mcp-bulwark audit -- mcp-bulwark lab --stdio --flaw tool-poisoning`;

export function define(command: Command): void {
  const httpOnly = ['audit', 'port', 'idle', 'upstream', 'tlsKey', 'tlsCert'];
  command
    .option('--flaw <id>', 'switch on one flaw; repeatable', collectFlaw)
    .option('--worst', 'switch on every flaw that can show at once (the default without --flaw)')
    .addOption(new Option('--fixed', 'a correct server with no flaw').conflicts(['flaw', 'worst']))
    .option('--inputs', 'add a tool for each check of inputs and outputs, as any of their flaws does')
    .option('--list', 'list the flaws')
    .option('--audit', 'audit the server with its own tokens, print the report and exit')
    .addOption(new Option('--stdio', 'serve on stdin and stdout').conflicts(httpOnly))
    .option('--port <port>', 'port on 127.0.0.1 (default: a free one)', parsePort)
    .option('--no-auth', 'ask for no token, as behind a guard')
    .option('--idle <time>', 'end a session that is idle this long (default: 30m)', parseDuration)
    .option('--upstream <url>', 'a loopback URL for the tool check_upstream to call')
    .option('--tls-key <file>', 'serve HTTPS with this PEM key')
    .option('--tls-cert <file>', 'and this PEM certificate');
  addReportOptions(command).addHelpText('after', EXAMPLES).action(run);
}

function collectFlaw(id: string, earlier: Flaw[] = []): Flaw[] {
  if (!isFlaw(id)) throw new InvalidArgumentError('Run `mcp-bulwark lab --list` to see the flaws.');
  return [...earlier, id];
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a port from 0 to 65535.');
}

async function run(flags: Flags): Promise<void> {
  if (flags.list) return printFlaws();
  const worst = flags.worst || !(flags.flaw || flags.fixed);
  const flaws = [...new Set([...(worst ? WORST_FLAWS : []), ...(flags.flaw ?? [])])];
  const { inputs, auth, port, idle: idleMs, upstream: upstreamUrl } = flags;
  if (flags.stdio) return (await import('../lab/stdio.js')).serveLabOverStdio({ flaws, inputs });
  const options: LabOptions = { flaws, inputs, auth, port, idleMs, upstreamUrl, tls: await readTls(flags) };
  const lab = await (await import('../lab/lab.js')).startLab(options);
  try {
    if (flags.audit) await deliverReport(flags, () => auditLab(lab, options));
    else await (await import('./lab-serve.js')).serveUntilStopped(lab, options);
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

async function readTls({ tlsKey, tlsCert }: Flags): Promise<TlsIdentity | undefined> {
  if (!tlsKey && !tlsCert) return undefined;
  if (!tlsKey || !tlsCert) throw new BulwarkError('lab-needs-tls', '--tls-key and --tls-cert go together.');
  const { readTextFile } = await import('../base/files.js');
  return { key: await readTextFile(tlsKey), cert: await readTextFile(tlsCert) };
}

async function auditLab(lab: Lab, { auth, idleMs, tls, upstreamUrl }: LabOptions): Promise<Report> {
  const { audit } = await import('../audit/index.js');
  return runLongWork((work) =>
    audit({
      ...work,
      target: lab.url,
      direct: true,
      ca: tls?.cert,
      tokens: auth ? lab.tokens : {},
      calls: lab.calls.map((name) => ({ name })),
      root: lab.root,
      sameHost: true,
      load: true,
      register: true,
      // The lab locks nobody out.
      maxAuthFailures: 100,
      upstreamPort: Number(URL.parse(upstreamUrl ?? '')?.port) || undefined,
      // Just past the lab's total cap, which keeps the run to a few seconds.
      maxSessions: 1100,
      expiryMs: idleMs && idleMs + 500,
    }),
  );
}
