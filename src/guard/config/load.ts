import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { parseChecked } from '../../analysis/checked-document.js';
import { BulwarkError } from '../../base/errors.js';
import { readTextFile } from '../../base/files.js';
import { isObject, type JsonObject } from '../../base/json.js';
import { classifyHost } from '../../net/address.js';
import { type Config, configSchema, type ServiceConfig, serviceSchema, splitAddress } from './schema.js';

const NEEDS_AUTH = 'Without auth, the guard serves loopback only';

type Problem = [path: PropertyKey[], message: string];

function isLoopback(host: string): boolean {
  return classifyHost(host) === 'loopback' && !/^(0|\[?:*\]?$|\[[0:]+\])/.test(host);
}

/** What is wrong only in combination. */
function serviceProblems({ auth, publicUrl, allowedHosts, tools }: ServiceConfig): Problem[] {
  if (auth) return [];
  const problems: Problem[] = [];
  if (publicUrl && !isLoopback(new URL(publicUrl).hostname)) problems.push([['publicUrl'], NEEDS_AUTH]);
  if (allowedHosts.length > 0) problems.push([['allowedHosts'], NEEDS_AUTH]);
  for (const [name, { scopes }] of Object.entries(tools.rules))
    if (scopes.length > 0) problems.push([['tools', 'rules', name, 'scopes'], 'Scopes need auth']);
  return problems;
}

function proxyProblems({ auth, listen, publicUrl, upstream }: Config): Problem[] {
  const problems: Problem[] = [];
  if (!isLoopback(splitAddress(listen).host)) {
    if (!auth) problems.push([['listen'], NEEDS_AUTH]);
    else if (!publicUrl) problems.push([['listen'], 'Beyond loopback, give publicUrl too']);
  }
  const { url, token, transport, headers, forwardHeaders, env, cwd, state } = upstream;
  const misplaced = url
    ? { env: Object.keys(env).length > 0, cwd, state: state !== 'process' }
    : {
        token: token !== 'remove',
        transport: transport !== 'auto',
        headers: Object.keys(headers).length > 0,
        forwardHeaders: forwardHeaders.length > 0,
      };
  for (const [key, given] of Object.entries(misplaced))
    if (given)
      problems.push([['upstream', key], `This is for an upstream with a ${url ? 'command' : 'url'}`]);
  return problems;
}

function checked<T>(schema: z.ZodType<T>, problemsOf: (config: T) => Problem[]): z.ZodType<T> {
  return schema.transform((config, context) => {
    for (const [path, message] of problemsOf(config))
      context.addIssue({ code: 'custom', path, message, input: config });
    return config;
  });
}

const wholeService = checked(serviceSchema, serviceProblems);
const wholeConfig = checked(configSchema, (config) => [...serviceProblems(config), ...proxyProblems(config)]);

function parseWith<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const lines = parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'options'}: ${message}.`);
  throw new BulwarkError('config-invalid', lines.join('\n'));
}

export function parseConfig(value: z.input<typeof configSchema>): Config {
  return parseWith(wholeConfig, value);
}

export function parseServiceConfig(value: z.input<typeof serviceSchema>): ServiceConfig {
  return parseWith(wholeService, value);
}

/**
 * Reads a configuration file, in YAML or JSON. Its relative paths start at `folder`.
 *
 * @param overrides Top-level settings from the command line.
 */
export async function loadConfig(
  file: string,
  overrides: JsonObject = {},
): Promise<{ config: Config; folder: string }> {
  const schema = z.preprocess((value) => (isObject(value) ? { ...value, ...overrides } : value), wholeConfig);
  const { value } = await parseChecked(file, await readTextFile(file), schema);
  return { config: value, folder: dirname(resolve(file)) };
}

/** The JSON Schema that editors check the file against. It is published as schemas/guard-config.schema.json. */
export function configJsonSchema(): unknown {
  return z.toJSONSchema(configSchema, { io: 'input' });
}
