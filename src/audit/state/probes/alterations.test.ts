import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { alterationsOf } from './alterations.js';

const MARKER = 'bw0a1b2c3d4e';
const pack = (text, encoding = 'base64url') => Buffer.from(text).toString(encoding);
const unpack = (text, encoding = 'base64url') => Buffer.from(text, encoding);

test.each([
  ['plain JSON', (json) => json, (state) => state],
  ['base64 with a version', (json) => `v1:${pack(json, 'base64')}`, (state) => unpack(state.slice(3))],
  ['a prefix that is itself base64url', (json) => `rs_${pack(json)}`, (state) => unpack(state.slice(3))],
  ['hex', (json) => pack(json, 'hex'), (state) => unpack(state, 'hex')],
  ['gzip', (json) => pack(gzipSync(json)), (state) => gunzipSync(unpack(state))],
  ['a JWT', (json) => `${pack('{"alg":"none"}')}.${pack(json)}.`, (state) => unpack(state.split('.')[1])],
  [
    'an envelope',
    (json) => pack(JSON.stringify({ v: 1, p: pack(json) })),
    (state) => unpack(JSON.parse(unpack(state)).p),
  ],
])('a marker in %s is replaced, and the rest still parses', (_, encode, decode) => {
  const [{ state, marker }] = alterationsOf(encode(JSON.stringify({ price: 5, item: MARKER })), [MARKER]);
  expect(JSON.parse(decode(state))).toEqual({ price: 5, item: marker });
});

test("no id is turned into its neighbour's", () => {
  const states = alterationsOf('{"user_id":7,"order":[8],"amount":9}', []).map(({ state }) => state);
  expect(states).toEqual(['{"user_id":7,"order":[8],"amount":10}']);
  expect(alterationsOf('41', [])[0].state).toMatch(/^41-bw/);
});

test('any state has an alteration, and none is the state itself', () => {
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.base64String(), fc.json()), (state) => {
      const altered = alterationsOf(state, []).map((alteration) => alteration.state);
      expect(altered.length).toBeGreaterThan(0);
      expect(altered).not.toContain(state);
    }),
  );
});
