import { type Command, InvalidArgumentError } from 'commander';
import type { AllowedCall, AuditOptions } from '../audit/options.js';
import { isObject, tryParseJson } from '../base/json.js';
import type { Report } from '../findings/report.js';
import { type AuthFlags, addAuthOptions, readAuthOptions } from './audit-auth-options.js';
import { addInputOptions, type InputFlags, readInputOptions } from './audit-inputs-options.js';
import { addStateOptions, readStateOptions, type StateFlags } from './audit-state-options.js';
import { runLongWork, type Work } from './long-work.js';
import { collectList, parseCount, parseDuration } from './parsers.js';
import { addReportOptions, deliverReport, type ReportOptions } from './report-options.js';
import { addTargetOptions, type TargetOptions } from './target-options.js';

interface Flags extends TargetOptions, ReportOptions, AuthFlags, StateFlags, InputFlags {
  call?: AllowedCall[];
  load?: boolean;
  maxSessions?: number;
  expiry?: number;
  maxAuthFailures?: number;
  only?: string[];
  skip?: string[];
}

const HELP = `
Tokens come from the environment, or from the file that NAME_FILE names:
  MCP_BULWARK_TOKEN          the owner
  MCP_BULWARK_OTHER_TOKEN    a second user, for the ownership checks
  MCP_BULWARK_NARROW_TOKEN   the owner with fewer scopes
  MCP_BULWARK_FOREIGN_TOKEN  valid, but issued for another resource

By default an audit is safe for production: it calls no tool, opens at most 64
sessions and ends them.

Exit codes: 0 clean, 1 a failure, 2 could not start, 3 a check ended in an error.

Examples:
  mcp-bulwark audit http://127.0.0.1:3000/mcp
  mcp-bulwark audit --call create_basket --call read_basket https://mcp.example.com/mcp
  mcp-bulwark audit --load --expiry 31m https://staging.example.com/mcp
  mcp-bulwark audit -- node server.js`;

export function define(command: Command): void {
  addTargetOptions(command)
    .option(
      '--call <name[=json]>',
      'allow calls of this tool; arguments not given are built from its schema',
      collectCall,
    )
    .option(
      '--load',
      'for staging only: allow probes that could disturb other users (retention, body size, rate, framing)',
    )
    .option('--max-sessions <count>', 'how many sessions --load opens at most (default: 12000)', parseCount)
    .option('--expiry <time>', 'leave a session idle this long, to see it expire', parseDuration)
    .option(
      '--max-auth-failures <count>',
      'how many badly authenticated requests to send at most (default: 10)',
      parseCount,
    )
    .option('--only <checks>', "run only these checks, such as 'session-*'", collectList)
    .option('--skip <checks>', 'leave these checks out', collectList);
  addStateOptions(command);
  addAuthOptions(command);
  addInputOptions(command);
  addReportOptions(command)
    .addHelpText('after', HELP)
    .action((words: string[], flags: Flags) =>
      deliverReport(flags, () => runLongWork((work) => run(words, flags, work))),
    );
}

async function run(words: string[], flags: Flags, work: Work): Promise<Report> {
  const [{ audit }, { readTarget }] = await Promise.all([
    import('../audit/audit.js'),
    import('./read-target.js'),
  ]);
  const { call: calls, load, maxSessions, expiry: expiryMs, maxAuthFailures, only, skip } = flags;
  const settings: AuditOptions = {
    ...(await readTarget(words, flags)),
    ...work,
    calls,
    load,
    maxSessions,
    expiryMs,
    maxAuthFailures,
    only,
    skip,
  };
  for (const read of [readStateOptions, readInputOptions, readAuthOptions])
    Object.assign(settings, await read(flags, settings));
  return audit(settings);
}

function collectCall(text: string, earlier: AllowedCall[] = []): AllowedCall[] {
  const [, name = '', json] = /^([^=]*)(?:=(.*))?$/s.exec(text) ?? [];
  const given = json === undefined ? {} : tryParseJson(json);
  if (name && isObject(given)) return [...earlier, { name, arguments: given }];
  throw new InvalidArgumentError(
    'Give a tool name, or NAME=\'{"argument":"value"}\' with a JSON object in single quotes.',
  );
}
