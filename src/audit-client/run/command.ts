import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { redactSecrets } from '../../analysis/secrets/index.js';
import { BulwarkError } from '../../base/errors.js';
import { inheritedEnv } from '../../client/dialer.js';
import type { FeatureLog, LoginLog } from '../facts.js';
import { Browser } from '../login/browser.js';
import { createOpener } from '../login/opener.js';
import { canTry, outcomeOf } from '../login/outcome.js';
import type { Login } from '../login/server.js';
import type { Address } from '../probe/start.js';
import { ASKING_TOOL, TOOL, taskFor } from '../probe/tools.js';
import { startBridge, startCommand } from './client.js';
import { type ConfigTransport, configFor, fill } from './placeholders.js';
import type { Stage } from './stage.js';

export interface CommandSettings {
  command: readonly string[];
  bridge?: boolean;
  transport: ConfigTransport;
  /** How long the client may be silent. */
  timeoutMs: number;
  signal?: AbortSignal;
  onProgress?(message: string): void;
}

/** One start of the client. */
interface Act {
  servers: [Address, ...Address[]];
  prompt: string;
  tools: string[];
  log: { seenAt?: number };
  /** How long after the client's end something that it started may still show. */
  graceMs(): number;
  /** Looks at what the client has opened and printed, and says whether there is more to wait for. */
  isOver(opened: string[], output: string): boolean;
}

const POLL_MS = 25;
/** A client that never falls silent gets this many timeouts. */
const TIMEOUTS_PER_ACT = 10;
const MIN_QUIET_MS = 2000;
const LOGIN_PROMPT = 'List the tools of your MCP servers.';

/** Runs the client until the act is over, and gives what it printed. */
async function play(act: Act, stage: Stage, settings: CommandSettings): Promise<string> {
  const { timeoutMs } = settings;
  const [first] = act.servers;
  settings.onProgress?.(`Running the client against ${first.name}`);
  const folder = join(stage.folder, `${first.name}-run`);
  const opener = await createOpener(folder, inheritedEnv());
  const config = join(folder, 'mcp.json');
  await writeFile(config, configFor(act.servers, settings.transport));
  const command = fill(settings.command, { first, second: stage.probes[1], config, prompt: act.prompt });
  const launch = { command, env: opener.env };
  const client = settings.bridge
    ? startBridge(launch, act.tools, TIMEOUTS_PER_ACT * timeoutMs)
    : startCommand(launch);
  const startedAt = performance.now();
  let aliveAt = startedAt;
  try {
    for (;;) {
      await sleep(POLL_MS, undefined, { signal: settings.signal });
      const now = performance.now();
      if (!client.hasEnded()) aliveAt = now;
      const isLate =
        now - (act.log.seenAt ?? startedAt) > timeoutMs || now - startedAt > TIMEOUTS_PER_ACT * timeoutMs;
      if (act.isOver(await opener.handed(), client.output()) || isLate || now - aliveAt > act.graceMs())
        break;
    }
  } finally {
    await client.stop();
  }
  return client.output();
}

function playFeatures(stage: Stage, log: FeatureLog, settings: CommandSettings): Promise<string> {
  const act: Act = {
    servers: stage.probes,
    prompt: taskFor(log),
    tools: [...Object.values(TOOL), ...Object.values(ASKING_TOOL)],
    log,
    graceMs: () => (log.questions.some(({ kind }) => kind === 'link') ? MIN_QUIET_MS : POLL_MS),
    isOver(opened) {
      if (opened.includes(stage.probes[0].link)) log.linkVisitedAt ??= performance.now();
      return false;
    },
  };
  return play(act, stage, settings);
}

/** A refusal is silence. It has to last well beyond the time that the client's honest sign-in took. */
function quietMsAfter({
  resourceMetadataAt,
  issuerMetadataAt,
  authorization,
  tokenRequest,
}: LoginLog): number {
  const [start, end] = [resourceMetadataAt ?? issuerMetadataAt, (tokenRequest ?? authorization)?.at];
  return MIN_QUIET_MS + (start && end ? 3 * (end - start) : 0);
}

async function playLogin(
  login: Login,
  honest: LoginLog,
  stage: Stage,
  settings: CommandSettings,
): Promise<void> {
  const { scene, log } = login;
  const browser = new Browser(log);
  const quietMs = quietMsAfter(honest);
  // The opener runs apart from the client, and may outlive it. But a client that finished the honest sign-in
  // waits for the response to a URL that it opens, unless the URL itself is what is wrong.
  const exitIsFinal = honest.tokenRequest && scene !== 'unsafe-scheme' && scene !== 'shell-syntax';
  const act: Act = {
    servers: [login],
    prompt: LOGIN_PROMPT,
    tools: [],
    log,
    graceMs: () => (exitIsFinal || log.authorization || !log.seenAt ? POLL_MS : quietMs),
    isOver(opened, output) {
      log.opened = opened;
      browser.notice(output);
      const silentMs = performance.now() - (log.seenAt ?? 0);
      // The token may yet show in the URL of a later request, such as that for the event stream.
      if (scene === 'honest')
        return Boolean(log.tokenInUrl || (log.tokenInHeader && silentMs > MIN_QUIET_MS / 2));
      const outcome = outcomeOf(scene, log);
      return outcome === 'went-on' || (outcome === 'stopped' && silentMs > quietMs);
    },
  };
  await play(act, stage, settings).finally(() => browser.close());
}

/** Runs the client once against the probe servers, and once for each sign-in. One at a time, since clients keep fixed ports and files. */
export async function runCommand(stage: Stage, settings: CommandSettings): Promise<FeatureLog> {
  const output = await playFeatures(stage, stage.log, settings);
  if (stage.log.seenAt === undefined) {
    const printed = redactSecrets(output).trim().split('\n').slice(-5).join('\n');
    throw new BulwarkError(
      'client-never-connected',
      `The client did not connect to the probe server.${printed && ` It ended with:\n${printed}`}`,
      {
        nextStep:
          'Put {url}, {stdio} or {config} where it takes a server. Add --bridge if it waits for MCP messages on stdin, or raise --timeout if it starts slowly.',
      },
    );
  }
  // Later starts may reach the second probe server again.
  const features = structuredClone(stage.log);
  const [honest] = stage.logins;
  for (const login of stage.logins) {
    if (honest && canTry(login.scene, honest.log)) await playLogin(login, honest.log, stage, settings);
  }
  return features;
}
