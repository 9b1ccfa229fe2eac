import { z } from 'zod';
import { type Flow, HANDLE, holds } from './flow.js';

const step = z.strictObject({
  tool: z.string().min(1),
  arguments: z.record(z.string(), z.json()).default({}),
});
const stepWithHandle = step.refine(({ arguments: args }) => holds(args, HANDLE), {
  error: `one of the arguments must be "${HANDLE}", in quotes`,
});

function compiles(pattern: string): boolean {
  try {
    return new RegExp(pattern) instanceof RegExp;
  } catch {
    return false;
  }
}

export const flowSchema: z.ZodType<Flow> = z.strictObject({
  name: z.string().min(1).optional(),
  create: step,
  handle: z
    .union(
      [
        z.strictObject({ field: z.string().min(1) }),
        z.strictObject({ pattern: z.string().refine(compiles, 'not a regular expression') }),
      ],
      {
        error: 'give either `field` or `pattern`',
      },
    )
    .optional(),
  write: stepWithHandle.optional(),
  read: stepWithHandle,
  mutate: z.preprocess((steps) => [steps].flat(), z.array(stepWithHandle)).optional(),
});

export const flowsFileSchema = z.strictObject({
  version: z.literal(1).default(1),
  flows: z.array(flowSchema).min(1),
});
