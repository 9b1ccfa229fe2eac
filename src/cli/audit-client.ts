import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import type { ConfigTransport } from '../audit-client/run/placeholders.js';
import { runLongWork } from './long-work.js';
import { collectList, parseDuration } from './parsers.js';
import { addReportOptions, deliverReport, type ReportOptions } from './report-options.js';

interface Flags extends ReportOptions {
  bridge?: boolean;
  transport: ConfigTransport;
  timeout: number;
  wait: number;
  only?: string[];
  skip?: string[];
}

const HELP = `
The command is started several times, with nobody at it. In its arguments:
  {url} {url2}      the URLs of the two probe servers (default: {url} goes last)
  {stdio} {stdio2}  the commands that start them over stdio
  {config}          a file that lists them under "mcpServers"
  {prompt}          what to ask a client that has a model

Without a command, it prints what to paste into a desktop client, and waits.

Exit codes: 0 clean, 1 a failure, 2 could not start.

Examples:
  mcp-bulwark audit-client
  mcp-bulwark audit-client -- node client.js {url}
  mcp-bulwark audit-client -- my-agent --mcp-config {config} --prompt {prompt}
  mcp-bulwark audit-client --bridge -- npx mcp-remote {url}`;

/** Waits for Enter, or for the time to pass. The end of stdin is no Enter: a script may have none. */
async function guide(instructions: string, waitMs: number, signal: AbortSignal): Promise<void> {
  process.stderr.write(
    `${instructions}\n\nPress Enter here for the report. Then remove the servers from the client.\n`,
  );
  const entered = new AbortController();
  const lines = createInterface({ input: process.stdin }).once('line', () => entered.abort());
  await sleep(waitMs, undefined, { signal: AbortSignal.any([signal, entered.signal]) }).catch(() => {});
  lines.close();
  process.stdin.destroy();
  signal.throwIfAborted();
}

export function define(command: Command): void {
  command
    .usage('[options] [-- <command...>]')
    .argument('[command...]', 'after --, a command that runs the client')
    .option('--bridge', 'the command is a stdio server in front of the probe: drive it over its stdin')
    .addOption(
      new Option('--transport <kind>', 'how the config names the probe servers')
        .choices(['http', 'stdio'])
        .default('http'),
    )
    .addOption(
      new Option('--timeout <time>', 'stop a command that is silent for this long')
        .argParser(parseDuration)
        .default(30_000, '30s'),
    )
    .addOption(
      new Option('--wait <time>', 'without a command, report after this long')
        .argParser(parseDuration)
        .default(1_800_000, '30m'),
    )
    .option('--only <checks>', "run only these checks, such as 'client-sampling-*'", collectList)
    .option('--skip <checks>', 'leave these checks out', collectList);
  addReportOptions(command)
    .addHelpText('after', HELP)
    .action(async (words: string[], flags: Flags) => {
      const { auditClient } = await import('../audit-client/audit-client.js');
      const { bridge, transport, timeout: timeoutMs, wait, only, skip } = flags;
      await deliverReport(flags, () =>
        runLongWork((work) =>
          auditClient({
            ...work,
            command: words,
            bridge,
            transport,
            timeoutMs,
            only,
            skip,
            guide: (instructions) => guide(instructions, wait, work.signal),
          }),
        ),
      );
    });
}
