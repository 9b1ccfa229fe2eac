import { BulwarkError } from '../base/errors.js';
import { clip } from '../base/visible.js';
import { mapStrings, Redactor } from '../client/redactor.js';
import { resultOf, runChecks, skipped } from '../findings/check.js';
import { createReport, type Report, type ServerSummary } from '../findings/report.js';
import { selectChecks } from '../findings/select.js';
import type { ClientFacts } from './facts.js';
import { CAN_STAND_IN } from './login/opener.js';
import { CLIENT_CHECKS } from './registry.js';
import { resolveRoots } from './roots.js';
import { type CommandSettings, runCommand } from './run/command.js';
import { type Guide, runWithPerson } from './run/person.js';
import { placeholdersIn, withServer } from './run/placeholders.js';
import { withStage } from './run/stage.js';

export interface ClientAuditOptions extends CommandSettings {
  /** Takes over where `command` is empty. */
  guide: Guide;
  only?: string[];
  skip?: string[];
}

const TEXT_CHARACTERS = 1500;
const NAME_CHARACTERS = 100;

function whyNoLogins(command: readonly string[]): ClientFacts['noLogins'] {
  if (command.length === 0) return undefined;
  if (!CAN_STAND_IN)
    return [
      'On Windows and WSL a sign-in would open the real browser.',
      'Run audit-client without a command.',
    ];
  const used = placeholdersIn(command);
  return used.has('stdio') || !(used.has('url') || used.has('config'))
    ? ['There is no sign-in over stdio.', 'If the client speaks HTTP, give it {url} or {config}.']
    : undefined;
}

async function gather(options: ClientAuditOptions, checks: typeof CLIENT_CHECKS): Promise<ClientFacts> {
  const command = options.command.length > 0 ? withServer(options.command) : [];
  const noLogins = whyNoLogins(command);
  const scenes = noLogins ? [] : [...new Set(checks.flatMap((check) => check.scenes ?? []))];
  const unattended = options.bridge ? 'bridge' : 'command';
  return withStage(scenes, async (stage) => {
    const features = await (command.length > 0
      ? runCommand(stage, { ...options, command })
      : runWithPerson(stage, options.transport, options.guide));
    return {
      driver: command.length > 0 ? unattended : 'person',
      features,
      logins: Object.fromEntries(stage.logins.map(({ scene, log }) => [scene, log])),
      noLogins,
      rootPaths: await resolveRoots(features),
    };
  });
}

function summarise({ features, driver }: ClientFacts, command: readonly string[]): ServerSummary {
  const { client, transport = 'unknown', revisions, capabilities } = features;
  // What a bridge calls itself is mostly what we told it.
  const named = driver === 'bridge' ? undefined : client;
  return {
    name: clip(named?.name || (driver === 'bridge' ? 'bridge' : 'client'), NAME_CHARACTERS),
    version: named && clip(named.version, NAME_CHARACTERS),
    transport,
    target: command.join(' ') || undefined,
    revisions,
    capabilities: Object.keys(capabilities).slice(0, 50),
  };
}

/** Tests one client against probe servers on loopback, and stops all that it started, also when `signal` aborts. */
export async function auditClient(options: ClientAuditOptions): Promise<Report> {
  const { command } = options;
  if (options.bridge && command.length === 0) {
    throw new BulwarkError('bad-target', '--bridge needs a command.', {
      nextStep: 'Put it after --, as in: mcp-bulwark audit-client --bridge -- mcp-remote {url}',
    });
  }
  const started = new Date();
  const selected = [...selectChecks(CLIENT_CHECKS, options)];
  const facts = await gather(options, selected);
  const summary = summarise(facts, command);
  const scope = { subject: summary.name, server: summary.name };
  const leftOut = skipped('The check was left out.', 'Change --only or --skip.');
  const results = [
    ...runChecks(selected, facts, scope),
    ...CLIENT_CHECKS.filter((check) => !selected.includes(check)).map((check) =>
      resultOf(check, leftOut, scope),
    ),
  ];
  const redactor = new Redactor({ url: undefined, headers: {}, launch: { command } }, []);
  return createReport({
    command: 'audit-client',
    started,
    checks: CLIENT_CHECKS,
    notes: [],
    ...mapStrings({ servers: [summary], results }, (text) => clip(redactor.text(text), TEXT_CHARACTERS)),
  });
}
