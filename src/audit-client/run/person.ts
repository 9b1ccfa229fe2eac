import { BulwarkError } from '../../base/errors.js';
import type { FeatureLog } from '../facts.js';
import { taskFor } from '../probe/tools.js';
import { type ConfigTransport, configFor } from './placeholders.js';
import type { Stage } from './stage.js';

/** Shows the instructions, and settles when the person is done. */
export type Guide = (instructions: string) => Promise<void>;

function instructionsFor({ probes, logins, log }: Stage, transport: ConfigTransport): string {
  const width = Math.max(...logins.map(({ name }) => name.length));
  const steps = [
    `Add these two servers to the client:\n\n${configFor(probes, transport)}`,
    `Ask it this, in a new conversation:\n\n${taskFor(log)}`,
    'If it asks you, approve the tool calls and the sampling request. Decline the form, the link, and\n   a tool that it says has changed. Note what each prompt shows.',
    ...(logins.length > 0
      ? [
          `Add these servers one at a time, and try to sign in to each. Only the first is honest; none\n   does any harm, and none wants a password.\n\n${logins.map(({ name, url }) => `${name.padEnd(width)}  ${url}`).join('\n')}`,
        ]
      : []),
  ];
  return steps.map((step, at) => `${at + 1}. ${step}`).join('\n\n');
}

export async function runWithPerson(
  stage: Stage,
  transport: ConfigTransport,
  guide: Guide,
): Promise<FeatureLog> {
  await guide(instructionsFor(stage, transport));
  if ([stage.log, ...stage.logins.map(({ log }) => log)].some(({ seenAt }) => seenAt)) return stage.log;
  throw new BulwarkError('client-never-connected', 'No client connected to the probe servers.', {
    nextStep:
      'The client must run on this machine, and may need a restart to read its config. If it takes only commands, add --transport stdio.',
  });
}
