import { expect, test } from 'vitest';
import { z } from 'zod';
import { probe } from './support.js';

const ORDER = z.object({
  item: z.string().min(2).max(20),
  count: z.int().min(1).max(9),
  size: z.enum(['small', 'large']).optional(),
  to: z.object({ town: z.string() }).optional(),
  tags: z.array(z.string()).max(2).optional(),
});
const takes = z.toJSONSchema(ORDER, { io: 'input' });
const checking = (run, schema = takes, more = {}) => probe('input-schema', { run, takes: schema, ...more });
const object = (properties, required = []) => ({ type: 'object', properties, required });

test('a tool that checks nothing fails for each argument, and says how', async () => {
  const { results } = await checking(() => 'Ordered.');
  expect(results.map(({ message }) => message).sort()).toEqual([
    'The argument count is accepted as text, when left out, below its minimum and above its maximum.',
    'The argument item is accepted as an object, when left out, shorter than its minimum and longer than its maximum.',
    'The argument size is accepted as an object and outside its list of values.',
    'The argument tags is accepted as an object and with too many items.',
    'The argument tags[0] is accepted as an object.',
    'The argument to is accepted as text.',
    'The argument to.town is accepted as an object.',
  ]);
});

test.each([
  ['a tool error', (args) => ORDER.parse(args) && 'Ordered.'],
  ['an ordinary result', (args) => (ORDER.safeParse(args).success ? 'Ordered.' : 'Error: bad order')],
])('a refusal by %s passes', async (_, run) => {
  expect((await checking(run)).outcome).toBe('pass');
});

test('clamping is low', async () => {
  const run = (args) => z.object({ count: z.int().optional() }).parse(args) && 'Fine.';
  const schema = object({ count: { type: 'integer', maximum: 5 } });
  expect(await checking(run, schema)).toMatchObject({ outcome: 'fail', severity: 'low' });
});

test('what the schema allows is not held against the server', async () => {
  const schema = object({ any: {}, either: { anyOf: [{ type: 'integer' }, { type: 'string' }] } });
  expect((await checking(() => 'Fine.', schema)).outcome).toBe('not-applicable');
});

test('a schema that does not compile is skipped', async () => {
  expect((await checking(() => 'Fine.', object({ a: { $ref: '#/nowhere' } }))).outcome).toBe('skipped');
});

test('a tool that deletes is never called without its condition', async () => {
  const tool = { run: () => 'Gone.', takes: ['which'], listed: { annotations: { destructiveHint: true } } };
  const { received } = await probe('input-schema', tool, { probeWrites: true });
  expect(received.map(({ which }) => which)).toEqual(['bulwark', { bulwark: true }]);
});
