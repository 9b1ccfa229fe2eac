import { expect, test } from 'vitest';
import { z } from 'zod';
import { parseChecked } from './checked-document.js';

const schema = z.strictObject({ name: z.string(), limits: z.strictObject({ calls: z.number() }) });

test('every problem is named with its line, and no value is quoted', async () => {
  const error = await parseChecked('a.yaml', 'limits:\n  calls: hunter2\n  cals: 1\n', schema).catch(
    (thrown) => thrown,
  );
  expect(error.message.split('\n')).toEqual([
    'a.yaml, line 1, column 1: name: this is required.',
    'a.yaml, line 2, column 10: limits.calls: expected number, received string.',
    'a.yaml, line 3, column 3: limits.cals: unknown key.',
  ]);
});

test('a file of comments alone is empty', async () => {
  await expect(parseChecked('a.yaml', '# nothing\n', schema)).rejects.toThrow('a.yaml is empty.');
});
