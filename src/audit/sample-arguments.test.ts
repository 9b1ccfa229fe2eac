import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { sampleArguments } from './sample-arguments.js';

const wrap = (value, rest = {}) => ({ type: 'object', properties: { value }, required: ['value'], ...rest });

test.each([
  wrap({ type: 'string', minLength: 20, maxLength: 30 }),
  wrap({ type: 'string', maxLength: 2 }),
  wrap({ type: 'integer', exclusiveMinimum: 10, multipleOf: 5 }),
  wrap({ type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 }),
  wrap({ type: 'integer', maximum: -4 }),
  wrap({ enum: ['b', 'a'] }),
  wrap({ anyOf: [{ type: 'null' }, { type: 'boolean' }] }),
  wrap({ type: 'array', minItems: 2, items: wrap({ const: 3 }) }),
  wrap(
    { allOf: [{ $ref: '#/$defs/a' }, { required: ['more'], properties: { more: { type: 'boolean' } } }] },
    { $defs: { a: wrap({ type: 'number' }) } },
  ),
])('satisfies %j', (schema) => {
  expect(new Ajv2020({ strict: false }).validate(schema, sampleArguments(schema))).toBe(true);
});

test('a schema that is endless or absurd gives a small value', () => {
  const tree = {
    type: 'object',
    required: ['a', 'b'],
    properties: { a: { $ref: '#' }, b: { type: 'array', minItems: 1e9, items: { $ref: '#' } } },
  };
  expect(JSON.stringify(sampleArguments(tree)).length).toBeLessThan(20_000);
  expect(sampleArguments('nonsense')).toEqual({});
});

test("a numeric id is never that of somebody's first record", () => {
  expect(
    sampleArguments({
      required: ['note_id', 'count'],
      properties: { note_id: { type: 'integer' }, count: { type: 'integer' } },
    }),
  ).toEqual({ note_id: 2 ** 31 - 2, count: 1 });
});
