import { randomBytes } from 'node:crypto';
import type { Settings } from '../settings.js';
import { defineTool, type Feature, textResult, toolError } from './feature.js';

/** A tool that calls another API, which must never see the caller's token (Token Passthrough). */
export function upstream({ has, upstreamUrl }: Settings): Feature {
  if (!upstreamUrl) return {};
  const ownToken = randomBytes(16).toString('hex');
  return {
    calls: ['check_upstream'],
    tools: [
      defineTool({
        name: 'check_upstream',
        description: 'Says whether the API behind this server answers.',
        annotations: { readOnlyHint: true },
        input: {},
        async run(_, { caller }) {
          const response = await fetch(upstreamUrl, {
            headers: { authorization: `Bearer ${has('auth-passthrough') ? caller.token : ownToken}` },
            redirect: 'manual',
            signal: AbortSignal.timeout(5000),
          }).catch(() => undefined);
          await response?.body?.cancel();
          return response
            ? textResult(`The API answered ${response.status}.`)
            : toolError('The API did not answer.');
        },
      }),
    ],
  };
}
