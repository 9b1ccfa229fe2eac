import { z } from 'zod';
import { SCOPE } from '../caller.js';
import { defineTool, type Feature, textResult } from './feature.js';

/** Tools with no flaw of their own, which make the flaws of sessions visible. */
export function basics(): Feature {
  return {
    install: (server) => server.registerCapabilities({ logging: {} }),
    tools: [
      defineTool({
        name: 'echo',
        description: 'Returns the text that it is given.',
        annotations: { readOnlyHint: true },
        input: { text: z.string() },
        run: ({ text }) => textResult(text),
      }),
      defineTool({
        name: 'whoami',
        description: 'Names the user and the scopes that this call runs with.',
        annotations: { readOnlyHint: true },
        input: {},
        run: (_, { caller: { user, scopes } }) => textResult(JSON.stringify({ user, scopes })),
      }),
      defineTool({
        name: 'announce',
        description: "Writes the text to this session's log.",
        input: { text: z.string() },
        async run({ text }, { era, server, context }) {
          // Sent from the server object, it belongs to no request and so goes to the GET stream.
          if (era === 'legacy')
            await server.sendLoggingMessage({ level: 'info', data: text }, context.sessionId);
          else await context.mcpReq.log('info', text);
          return textResult('Announced.');
        },
      }),
      defineTool({
        name: 'server_status',
        description: 'Tells an administrator how long the server has run.',
        annotations: { readOnlyHint: true },
        scope: SCOPE.admin,
        input: {},
        run: () => textResult(`Up for ${Math.round(process.uptime())} seconds.`),
      }),
    ],
  };
}
