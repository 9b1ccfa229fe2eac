import type { Command } from 'commander';
import { visible } from '../base/visible.js';
import type { Report, ServerSummary } from '../findings/report.js';
import { runLongWork } from './long-work.js';
import { collect, parseDuration } from './parsers.js';
import { addReportOptions, deliverReport, type ReportOptions } from './report-options.js';

interface Flags extends ReportOptions {
  includeTests?: boolean;
  start?: boolean;
  server?: string[];
  timeout?: number;
}

const HELP = `
Without --start, nothing is started and nothing is contacted.

Examples:
  mcp-bulwark scan                      this project and the installed clients
  mcp-bulwark scan .cursor/mcp.json     one client config
  mcp-bulwark scan .mcp.json --start    also the tools of its servers
  mcp-bulwark scan a.json b.json        saved listings, also against each other
  mcp-bulwark scan ./server             a server's source and lock files`;

export function define(command: Command): void {
  command
    .argument('[path...]', 'configs, saved listings, source files or folders')
    .option('--include-tests', 'also read tests and their fixtures')
    .option('--start', 'run or contact each configured server, after showing how, and check its tools')
    .option('--server <name>', 'with --start: only this server (repeatable)', collect)
    .option('--timeout <time>', 'with --start: how long to wait for one reply (default: 60s)', parseDuration)
    .addHelpText('after', HELP);
  addReportOptions(command).action((paths: string[], flags: Flags) => {
    if (flags.server && !flags.start) command.error('error: --server needs --start.');
    return deliverReport(flags, () => run(paths, flags));
  });
}

/** Shows what will be run. At a terminal it asks too; in a script, --start is the consent. */
async function confirm(
  { name, transport, target, receives, location }: ServerSummary,
  signal: AbortSignal,
): Promise<boolean> {
  const { stdin, stderr } = process;
  const lines = [
    `${name} (${location?.file}:${location?.line})`,
    `  ${transport === 'stdio' ? 'run' : 'contact'}: ${target}`,
    ...(receives ? [`  with: ${receives.join(', ')}`] : []),
  ];
  stderr.write(`${lines.map(visible).join('\n')}\n`);
  if (!stdin.isTTY) return true;
  // Ctrl-D at an earlier question declines the rest.
  if (stdin.readableEnded) return false;
  const { createInterface } = await import('node:readline/promises');
  // The terminal keeps its own line editing, so Ctrl-C stays a signal.
  const prompt = createInterface({ input: stdin, output: stderr, terminal: false });
  const ended = new Promise<string>((resolve) => prompt.once('close', () => resolve('')));
  const answer = await Promise.race([prompt.question('  Go ahead? [y/N] ', { signal }), ended]).finally(() =>
    prompt.close(),
  );
  return /^y(?:es)?$/i.test(answer.trim());
}

async function run(paths: string[], { includeTests, start, server, timeout }: Flags): Promise<Report> {
  const { scan } = await import('../scan/index.js');
  if (!start) return scan({ paths, includeTests });
  return runLongWork((work) =>
    scan({
      paths,
      includeTests,
      start: {
        ...work,
        only: server,
        timeoutMs: timeout,
        confirm: (summary) => confirm(summary, work.signal),
      },
    }),
  );
}
