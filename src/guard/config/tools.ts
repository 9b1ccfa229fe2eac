import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { scopeSchema } from '../../auth/options.js';
import { text, valuePath } from './fields.js';

const argumentRule = z
  .strictObject({
    roots: z
      .array(text.refine(isAbsolute, 'Write an absolute path'))
      .min(1)
      .optional()
      .describe('The argument is a path, and has to lie inside one of these folders.'),
    hosts: z
      .array(text.regex(/^[^/\s]+$/, 'Write a host name without a scheme or path'))
      .min(1)
      .optional()
      .describe('The argument is a URL, and has to name one of these hosts. * stands for any text.'),
    addresses: z
      .array(z.enum(['public', 'loopback', 'private', 'link-local', 'reserved']))
      .min(1)
      .optional()
      .describe('The argument is a URL, and its host has to resolve to these classes.'),
  })
  .refine(
    ({ roots, hosts, addresses }) => !roots !== !(hosts ?? addresses),
    'Give roots for a path, or hosts and addresses for a URL',
  );

const rule = z.strictObject({
  scopes: z.array(scopeSchema).default([]).describe('Callers who lack one neither see nor call the tool.'),
  approval: z.boolean().default(false).describe('Ask the user before each call.'),
  arguments: z.record(valuePath, argumentRule).default({}),
});

export const toolsSchema = z.strictObject({
  allow: z.array(text).default(['*']).describe('Only these tools are offered. * stands for any text.'),
  deny: z.array(text).default([]).describe('These tools are never offered.'),
  allowPoisoned: z.array(text).default([]).describe('Offered even if their description reads as an attack.'),
  allowPoisonedInstructions: z.boolean().default(false).describe("The same for the server's instructions."),
  checkArguments: z.boolean().default(true).describe("Hold arguments to the tool's inputSchema."),
  allowUnchecked: z
    .array(text)
    .default([])
    .describe('May be called though they are not listed, or their schema does not compile.'),
  rules: z.record(text, rule).default({}).describe('By tool name. Every rule whose name matches applies.'),
  refreshSeconds: z
    .number()
    .min(0)
    .default(300)
    .describe('How old a listing may be when a call is checked against it.'),
});

export type ToolsConfig = z.output<typeof toolsSchema>;
export type ToolRule = z.output<typeof rule>;
export type ArgumentRule = z.output<typeof argumentRule>;
