import { dirname, resolve } from 'node:path';
import type { Option } from 'commander';
import { z } from 'zod';
import { parseChecked } from '../analysis/checked-document.js';
import type { Flow } from '../audit/state/flows/flow.js';
import { flowSchema } from '../audit/state/flows/schema.js';
import { messageOf } from '../base/errors.js';
import { readTextFile } from '../base/files.js';
import { isObject } from '../base/json.js';
import type { TokenRole } from '../client/credentials.js';
import type { Target } from '../client/dialer.js';

/** One server of a settings file. */
export interface ConfiguredServer {
  name: string;
  target: Target;
  /** The variables that hold this server's tokens. */
  tokens: Partial<Record<TokenRole, string>> | undefined;
  flows: Flow[] | undefined;
  /** As the command line would have given them. */
  flags: Record<string, unknown>;
}

const variable = z
  .string()
  .regex(/^[A-Z_][A-Z\d_]*$/, 'name the variable that holds the token, in capitals; never the token itself');

/** A setting is an option of the command line, and is read by that option's own parser. */
function settingOf(option: Option, folder: string): z.ZodType {
  if (option.isBoolean()) return z.boolean();
  const isPath = /<(file|dir|folder)>/.test(option.flags);
  return z.unknown().transform((value, context) => {
    try {
      const texts = [value]
        .flat()
        .flatMap((item) => (isObject(item) ? spell(option, item) : String(item ?? '')));
      const parsed = texts.reduce<unknown>((earlier, text) => {
        if (text === '' && !/scheme/.test(option.flags)) throw new Error('Give a value.');
        const word = isPath ? resolve(folder, text) : text;
        return option.parseArg ? option.parseArg(word, earlier) : word;
      }, undefined);
      if (texts.length > 1 && !Array.isArray(parsed)) throw new Error('Give one value, not a list.');
      return parsed;
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error).replace(/\.$/, '') });
    }
  });
}

/** `call` and `header` read better as mappings. */
function spell(option: Option, mapping: Record<string, unknown>): string[] {
  return Object.entries(mapping).map(([key, value]) => {
    if (option.name() === 'call') return `${key}=${JSON.stringify(value ?? {})}`;
    if (option.name() === 'header') return `${key}: ${value}`;
    throw new Error('Give a plain value, not a mapping.');
  });
}

/** @param options The options of the command that may differ from server to server. */
export async function readAuditConfig(file: string, options: readonly Option[]): Promise<ConfiguredServer[]> {
  const folder = dirname(resolve(file));
  const settings = z.strictObject(
    Object.fromEntries(
      options.map((option) => [option.attributeName(), settingOf(option, folder).optional()]),
    ),
  );
  const server = settings
    .extend({
      url: z.url({ protocol: /^https?$/, error: 'give an http:// or https:// URL' }).optional(),
      command: z.array(z.coerce.string(), 'give a list, such as [node, server.js]').min(1).optional(),
      tokens: z
        .strictObject({ owner: variable, other: variable, narrow: variable, foreign: variable })
        .partial()
        .optional(),
      flows: z.array(flowSchema).optional(),
    })
    .refine(
      ({ url, command }) => (url === undefined) !== (command === undefined),
      'give either `url` or `command`',
    );
  const schema = z.strictObject({
    version: z.literal(1).default(1),
    defaults: settings.optional(),
    servers: z
      .record(z.string(), server)
      .refine((servers) => Object.keys(servers).length > 0, 'name at least one server'),
  });
  const { value } = await parseChecked(file, await readTextFile(file), schema);
  return Object.entries(value.servers).map(([name, entry]) => {
    const {
      url,
      command = [],
      tokens,
      flows,
      ...flags
    } = entry as Pick<ConfiguredServer, 'tokens' | 'flows'> & { url?: string; command?: string[] };
    return {
      name,
      target: url ?? { command, cwd: folder },
      tokens,
      flows,
      flags: { ...value.defaults, ...flags },
    };
  });
}
