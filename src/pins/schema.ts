import { z } from 'zod';

const LOCK_VERSION = 1;

const definitions = z.array(z.looseObject({ name: z.string() }));
const words = z.array(z.string());

const pin = z.strictObject({
  name: z.string().min(1).describe('What the commands call this server.'),
  serverName: z.string().optional().describe('What the server calls itself.'),
  launch: z
    .strictObject({
      command: words.optional(),
      url: z.string().optional(),
      env: words.optional().describe('Names of variables.'),
      headers: words.optional().describe('Names of headers.'),
    })
    .optional()
    .describe('How the server is started or reached, without secret values.'),
  instructions: z.string().optional(),
  tools: definitions,
  prompts: definitions,
  resourceTemplates: definitions,
});

const version = z.literal(LOCK_VERSION, {
  error: ({ input }) =>
    typeof input === 'number' && input > LOCK_VERSION
      ? 'a newer mcp-bulwark wrote this file; upgrade to read it'
      : `a lock file has the version ${LOCK_VERSION}`,
});

export const lockSchema = z
  .strictObject({
    schemaVersion: version,
    servers: z.array(pin).superRefine((pins, context) => {
      const seen = new Set<string>();
      for (const [index, { name }] of pins.entries()) {
        if (seen.has(name))
          context.addIssue({ code: 'custom', path: [index, 'name'], message: 'this name is repeated' });
        seen.add(name);
      }
    }),
  })
  .meta({ title: 'mcp-bulwark lock file' });

/** The version is checked first, so that a newer file gets one message and not a list of unknown keys. */
export const versionedLockSchema = z
  .looseObject({ schemaVersion: version })
  .pipe(lockSchema as z.ZodType<z.output<typeof lockSchema>, { schemaVersion: 1 }>);
