import type { Command } from 'commander';
import type { Report } from '../findings/report.js';
import { confirmStart } from './ask.js';
import { runLongWork } from './long-work.js';
import { collect, parseDuration } from './parsers.js';
import { addLockOptions, type LockFlags, readLockOptions } from './pin-audit-options.js';
import { addReportOptions, deliverReport, type ReportOptions } from './report-options.js';

interface Flags extends ReportOptions, LockFlags {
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
  addLockOptions(command);
  addReportOptions(command).action((paths: string[], flags: Flags) => {
    if (flags.server && !flags.start) command.error('error: --server needs --start.');
    return deliverReport(flags, () => run(paths, flags));
  });
}

async function run(paths: string[], flags: Flags): Promise<Report> {
  const { includeTests, start, server, timeout } = flags;
  const { scan } = await import('../scan/index.js');
  const options = { paths, includeTests, ...(await readLockOptions(flags)) };
  if (!start) return scan(options);
  return runLongWork((work) =>
    scan({
      ...options,
      start: {
        ...work,
        only: server,
        timeoutMs: timeout,
        confirm: (summary) => confirmStart(summary, work.signal),
      },
    }),
  );
}
