import fc from 'fast-check';
import { expect, it } from 'vitest';
import { membersOf, rewrite, sourceAt } from './json-source.js';

it('finds each member, in any layout', () => {
  fc.assert(
    fc.property(
      fc.oneof(fc.array(fc.jsonValue()), fc.dictionary(fc.string(), fc.jsonValue())),
      fc.nat(2),
      (value, indent) => {
        const text = ` ${JSON.stringify(value, null, indent)}\n`;
        const found = [...membersOf(text)].map(([key, { start, end }]) => [
          String(key),
          JSON.parse(text.slice(start, end)),
        ]);
        expect(found).toEqual(Object.entries(JSON.parse(text)));
      },
    ),
  );
});

it('writes any change so that it reads back', () => {
  fc.assert(
    fc.property(fc.json(), fc.json(), (first, second) => {
      const text = `{"a": ${first}, "b": [${second}, ${first}]}`;
      const before = JSON.parse(text);
      const after = { a: JSON.parse(second), b: [before.b[1], before.a], c: 1 };
      expect(JSON.parse(rewrite(text, before, after))).toEqual(after);
    }),
  );
});

it('keeps the spelling of what has not changed', () => {
  const text = '{"list": [{"n": 1}, {"n": 9007199254740993}], "gone": 1, "x": 1.0}';
  const before = JSON.parse(text);
  expect(rewrite(text, before, { ...before, list: before.list.slice(1), gone: undefined })).toBe(
    '{"list":[{"n": 9007199254740993}],"x":1.0}',
  );
  expect([sourceAt(text, ['list', 1, 'n']), sourceAt(text, ['none', 0])]).toEqual([
    '9007199254740993',
    undefined,
  ]);
});
