import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { authSchema } from '../../auth/options.js';
import { secretSourceSchema } from '../../auth/secret-source.js';
import { exactlyOne, httpUrl, text } from './fields.js';
import { handlesSchema } from './handles.js';
import { limitsSchema } from './limits.js';
import { toolsSchema } from './tools.js';

const ADDRESS = /^(?:(\[[\da-f:.]+\]|[\w.-]+):)?(\d{1,5})$/i;

/** `HOST:PORT`, or a port alone, which is on loopback. */
export function splitAddress(address: string | number): { host: string; port: number } {
  const [, host = '127.0.0.1', port] = ADDRESS.exec(String(address)) ?? [];
  return { host, port: Number(port) };
}

const ADDRESS_HELP = 'Write HOST:PORT, such as 127.0.0.1:8080';
const address = z
  .union([text, z.int()], { error: ADDRESS_HELP })
  .refine((value) => splitAddress(value).port < 65_536, ADDRESS_HELP);

const STORE_HELP = 'Write memory, a folder, a redis:// URL or { env: NAME }';
const headerName = text.regex(/^[\w-]+$/, 'Not a header name');
const settingOrSecret = z.union([z.string(), z.number(), z.boolean(), secretSourceSchema], {
  error: 'Write a value, { env: NAME } or { file: PATH }',
});

const upstreamSchema = z
  .strictObject({
    url: httpUrl.optional(),
    command: z
      .array(z.union([z.string(), z.number()]), { error: 'Write a list, such as [node, server.js]' })
      .min(1)
      .optional()
      .describe('A stdio server: the program and its arguments. No shell reads them.'),
    name: text.optional().describe('Grants are kept under this name. Default: the URL or the command.'),
    transport: z.enum(['auto', 'http', 'sse']).default('auto').describe('sse is the legacy HTTP+SSE.'),
    token: z
      .union([z.enum(['remove', 'forward']), secretSourceSchema], {
        error: 'Write remove, forward, { env: NAME } or { file: PATH }',
      })
      .default('remove')
      .describe("The bearer token that the upstream gets: none, the caller's, or one of the guard's own."),
    headers: z.record(headerName, settingOrSecret).default({}).describe('Added to every request.'),
    forwardHeaders: z
      .array(
        headerName.refine(
          (name) => !/^(authorization|host|x-bulwark-|mcp-|content-|transfer-)/i.test(name),
          'The guard sets this header itself',
        ),
      )
      .default([])
      .describe('Further headers of the caller to pass on.'),
    survey: z.boolean().default(true).describe('List its tools at start, to name undeclared handles.'),
    trustReplay: z
      .boolean()
      .default(false)
      .describe("The upstream keeps each session's GET stream apart, so it may be asked to replay one."),
    env: z.record(text, settingOrSecret).default({}).describe("Added to the child's minimal environment."),
    cwd: text.optional().describe("The child's folder. Default: that of this file."),
    logStderr: z
      .boolean()
      .default(false)
      .describe("Copy the child's standard error, which may hold users' data, to the log."),
    state: z
      .enum(['process', 'shared'])
      .default('process')
      .describe('Whether each child has state of its own, or all use the same files or database.'),
  })
  .refine(...exactlyOne('url', 'command'));

/** What the pipeline decides by, whichever adapter it runs behind. */
export const policySchema = z.strictObject({
  handles: handlesSchema.default({}).describe('The kinds of application state that belong to a user.'),
  tools: toolsSchema.prefault({}),
  sessions: z
    .strictObject({
      endOnChange: z
        .enum(['never', 'fewer-scopes', 'scopes', 'token'])
        .optional()
        .describe(
          "What change of its owner's token ends a session. Default: never, or fewer-scopes with upstream.token: forward.",
        ),
    })
    .prefault({}),
  limits: limitsSchema.prefault({}),
});

/** What the proxy and the middleware have in common. */
export const serviceSchema = policySchema.extend({
  publicUrl: httpUrl
    .optional()
    .describe('Where clients reach the guard: the token audience, and the allowed Host.'),
  auth: authSchema.optional().describe('Without it there is one local user, served on loopback only.'),
  allowedHosts: z
    .array(text.regex(/^[^/\s]+$/, 'Write a host, with its port if it has one'))
    .default([])
    .describe('Further values of the Host header.'),
  allowedOrigins: z
    .array(text.regex(/^[a-z][\w+.-]*:\/\/[^/\s*]+\/?$/i, 'Write an origin, such as https://app.example.com'))
    .default([])
    .describe('Web pages that may call the guard.'),
  trustedProxies: z
    .array(
      text.refine(
        (value) => ipaddr.isValid(value) || ipaddr.isValidCIDR(value),
        'Write an address or a CIDR range',
      ),
    )
    .default([])
    .describe('Peers whose X-Forwarded-For is believed.'),
  lock: text.optional().describe('A lock file written by pin. Tools that differ from it are withheld.'),
  store: z
    .union([text, secretSourceSchema], { error: STORE_HELP })
    // Taken for a folder, either would give each replica a store of its own.
    .refine((store) => typeof store !== 'string' || !/^\$|\$\{|^[\w.-]+:\d+$/.test(store), STORE_HELP)
    .default('.bulwark')
    .describe('memory, the folder of the embedded store, or a redis:// URL.'),
  log: z
    .strictObject({
      file: text.optional().describe('Default: standard output.'),
      level: z.enum(['info', 'warn', 'silent']).default('info').describe('warn leaves out allowed requests.'),
    })
    .prefault({}),
});

export const configSchema = serviceSchema
  .extend({
    $schema: text.optional(),
    listen: address.default('127.0.0.1:8080'),
    upstream: upstreamSchema,
    tls: z.strictObject({ cert: text, key: text }).optional().describe('Paths of PEM files.'),
    admin: z.strictObject({ listen: address }).optional().describe('Serves /metrics, /healthz and /readyz.'),
  })
  .meta({ title: 'mcp-bulwark guard configuration' });

export type Policy = z.output<typeof policySchema>;
export type ServiceConfig = z.output<typeof serviceSchema>;
export type Config = z.output<typeof configSchema>;
export type UpstreamConfig = Config['upstream'];
