import { expect, it } from 'vitest';
import { argumentCheck } from './argument-check.js';

const passes = (property, value, rest = {}) =>
  argumentCheck({ properties: { a: property }, ...rest })({ a: value }) === undefined;

it.each([
  ['http://json-schema.org/draft-07/schema#', { items: [{ type: 'string' }] }],
  ['https://json-schema.org/draft/2019-09/schema', { items: [{ type: 'string' }] }],
  ['https://json-schema.org/draft/2020-12/schema', { prefixItems: [{ type: 'string' }] }],
  [undefined, { prefixItems: [{ type: 'string' }] }],
  [undefined, { items: [{ type: 'string' }] }],
])('reads a tuple under %s', ($schema, tuple) => {
  const rest = { $schema, $id: 'the-same-for-all' };
  expect([passes(tuple, ['x'], rest), passes(tuple, [1], rest)]).toEqual([true, false]);
});

it('ends on a pattern and a list that would keep a backtracking or pairwise check busy for hours', () => {
  expect(passes({ pattern: '^(a+)+$' }, `${'a'.repeat(5000)}!`)).toBe(false);
  const items = Array.from({ length: 50_000 }, (_, n) => ({ n, m: 0 }));
  expect([
    passes({ uniqueItems: true }, items),
    passes({ uniqueItems: true }, [...items, { m: 0, n: 7 }]),
  ]).toEqual([true, false]);
});

it('leaves a pattern with lookahead to the server, and checks the rest', () => {
  const email = { type: 'string', pattern: '^(?!\\.).+@.+$' };
  expect([passes(email, 'a@b'), passes(email, 1)]).toEqual([true, false]);
});

it('passes over the flags of older drafts, and checks the rest', () => {
  const old = { type: 'number', minimum: 0, exclusiveMinimum: true, required: true };
  expect([passes(old, 1), passes(old, -1), passes({ nullable: true }, 1)]).toEqual([true, false, true]);
});

it('gives up on nesting that a recursive union would take hours over, and not on a long list', () => {
  const list = { type: 'array', items: { $ref: '#' } };
  const node = (op) => ({ type: 'object', properties: { of: list, op: { const: op } } });
  const check = argumentCheck({ anyOf: [node('and'), node('or'), { type: 'string' }] });
  const nested = (depth) => (depth === 0 ? 'x' : { of: [nested(depth - 1)], op: 'or' });
  expect([check(nested(6)), check(nested(40))]).toEqual([undefined, 'they are too complex to check']);
  expect(check({ of: Array(30_000).fill('x'), op: 'or' })).toBeUndefined();
});

it('is not fooled by $async, and fetches no $ref', () => {
  expect(passes({ type: 'string' }, 1, { $async: true })).toBe(false);
  expect(argumentCheck({ $ref: 'https://example.com/schema.json' })).toBeInstanceOf(Error);
});
