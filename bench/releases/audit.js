import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { TOKEN_VARIABLES } from '../../dist/client/credentials.js';

const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
/** Makes the audit's own process say what it used, on descriptor 3. */
const USAGE = `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

/** Runs the built command as a user would. Gives its report and what it cost. */
export async function audit({ url, target = [url], tokens = {} }, flags = []) {
  const env = Object.fromEntries(
    Object.entries(tokens).map(([role, token]) => [TOKEN_VARIABLES[role], token]),
  );
  const started = performance.now();
  const child = spawn(
    process.execPath,
    ['--import', USAGE, CLI, 'audit', '--format', 'json', ...flags, ...target],
    {
      env,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      timeout: 15 * 60_000,
    },
  );
  const [stdout, stderr, usage] = await Promise.all(child.stdio.slice(1).map(text));
  if (!stdout) throw new Error(`The audit gave no report:\n${stderr}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(usage);
  return {
    report: JSON.parse(stdout),
    seconds: (performance.now() - started) / 1000,
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    megabytes: (maxRSS * 1024) / 1e6,
  };
}
