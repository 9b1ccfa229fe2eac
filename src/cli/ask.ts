import { visible } from '../base/visible.js';
import type { ServerSummary } from '../findings/report.js';

/** Asks on stderr. Anything but a yes declines, and after Ctrl-D so does every later question. */
export async function askYes(question: string, signal?: AbortSignal): Promise<boolean> {
  const { stdin, stderr } = process;
  if (stdin.readableEnded) return false;
  const { createInterface } = await import('node:readline/promises');
  // The terminal keeps its own line editing, so Ctrl-C stays a signal.
  const prompt = createInterface({ input: stdin, output: stderr, terminal: false });
  const ended = new Promise<string>((resolve) => prompt.once('close', () => resolve('')));
  const answered = prompt.question(`  ${visible(question)} [y/N] `, { signal });
  const answer = await Promise.race([answered, ended]).finally(() => prompt.close());
  return /^y(?:es)?$/i.test(answer.trim());
}

/** Shows what will be run. At a terminal it asks too; in a script, the flag that starts servers is the consent. */
export async function confirmStart(
  { name, transport, target, receives, location }: ServerSummary,
  signal?: AbortSignal,
): Promise<boolean> {
  const lines = [
    `${name} (${location?.file}:${location?.line})`,
    `  ${transport === 'stdio' ? 'run' : 'contact'}: ${target}`,
    ...(receives ? [`  with: ${receives.join(', ')}`] : []),
  ];
  process.stderr.write(`${lines.map(visible).join('\n')}\n`);
  return !process.stdin.isTTY || askYes('Go ahead?', signal);
}
