import fc from 'fast-check';
import { expect, it } from 'vitest';
import { GovernedKeys, parseStrict } from './strict-json.js';

it('reads whatever JSON.stringify writes as JSON.parse does', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.nat(2), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      expect(parseStrict(text, 100)).toEqual({ value: JSON.parse(text) });
    }),
  );
});

it('finds a repeated key, whatever it is and holds', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom('"', '\\', ':', '{', 'a') }),
      fc.json(),
      fc.json(),
      (key, first, second) => {
        const name = JSON.stringify(key);
        expect(parseStrict(`[{${name}:${first},${name}:${second}}]`, 100)).toEqual({
          problem: 'repeated-key',
        });
      },
    ),
  );
});

it.each([
  ['{"a":1,"\\u0061":1}', 'repeated-key'],
  ['{"__proto__":1,"__proto__":1}', 'repeated-key'],
  ['[[[[]]]]', 'too-deep'],
  ['{"a":"', 'syntax'],
  ['', 'syntax'],
])('refuses %s', (text, problem) => {
  expect(parseStrict(text, 3)).toEqual({ problem });
});

it('knows the keys that a case-blind parser takes for a governed one', () => {
  const keys = new GovernedKeys(['task']);
  expect(['task', 'Task', 'tas\u212a', 'ta\u017fk', 'tasks'].map((key) => keys.isLookAlike(key))).toEqual([
    false,
    true,
    true,
    true,
    false,
  ]);
});
