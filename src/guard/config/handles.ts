import { z } from 'zod';
import { exactlyOne, pattern, text, valuePath } from './fields.js';

const creator = z
  .strictObject({
    tool: text,
    field: valuePath.optional().describe('Where the handle is in structuredContent, or in JSON text.'),
    pattern: pattern.optional().describe('Finds the handle in prose: its group, or else the whole match.'),
  })
  .refine(...exactlyOne('field', 'pattern'));

const use = z
  .strictObject({
    tool: text.optional().describe('A name, in which * stands for any text.'),
    prompt: text.optional(),
    argument: valuePath.optional().describe('The argument of the tool or prompt that holds the handle.'),
    resource: text
      .regex(/^[^{}]+\{[^{}]*\}[^{}]*$/, 'Write a URI with one placeholder, such as basket://{id}/items')
      .optional(),
  })
  .refine(...exactlyOne('tool', 'prompt', 'resource'))
  .refine(...exactlyOne('argument', 'resource'));

const kind = z
  .strictObject({
    created: z.array(creator).default([]).describe('Tools whose successful result grants a handle.'),
    used: z.array(use).min(1).describe('Where a handle is taken, and has to be the caller’s.'),
    released: z
      .array(z.strictObject({ tool: text, argument: valuePath }))
      .default([])
      .describe('Tools whose success ends the grant. Only the owner may call them.'),
    namedByUser: z
      .boolean()
      .default(false)
      .describe('Users choose these names and the server keeps them apart, so one may have several owners.'),
    sharedWith: z
      .union([z.literal('public'), z.strictObject({ claim: text })], {
        error: 'Write public, or { claim: NAME }',
      })
      .optional()
      .describe('Who else may use a handle: everyone, or users who share a value of this claim.'),
    expireSeconds: z.number().positive().optional().describe('Counted from creation. By default, never.'),
  })
  .refine((kind) => !(kind.namedByUser && kind.sharedWith), 'A kind cannot be both namedByUser and shared');

export const handlesSchema = z.record(text, kind);

export type HandleKind = z.output<typeof kind>;
