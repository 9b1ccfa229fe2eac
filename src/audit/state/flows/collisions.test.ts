import fc from 'fast-check';
import { expect, test } from 'vitest';
import { idPairsOf, shiftsFor } from './collisions.js';

const word = fc.stringMatching(/^[a-z][a-z\d@.-]{0,8}[a-z]$/);
const separator = fc.constantFrom(':', '|', '/', '::', '#', '__', '');

test('wherever two joined keys can be equal, a shift makes them so', () => {
  fc.assert(
    fc.property(
      word,
      word,
      separator,
      fc.boolean(),
      fc.boolean(),
      (id, extra, between, userFirst, ownerIsLonger) => {
        const key = (user, handle) => (userFirst ? [user, handle] : [handle, user]).join(between);
        const pair = ownerIsLonger ? [key(id, extra), id] : [id, key(id, extra)];
        const collides = ({ victim, before, after }) =>
          victim === (ownerIsLonger ? 'owner' : 'other') &&
          key(id, `${before}H${after}`) === key(key(id, extra), 'H');
        expect(shiftsFor([pair]).some(collides)).toBe(true);
      },
    ),
  );
});

test('the boundary may lie between issuer and subject', () => {
  const pairs = idPairsOf({ iss: 'https://a.test/t', sub: 'ann' }, { iss: 'https://a.test', sub: 't' });
  expect(shiftsFor(pairs)).toContainEqual(
    expect.objectContaining({ victim: 'owner', before: 'ann/', format: 'user/handle' }),
  );
});

test('unrelated ids give nothing to try', () => {
  expect(
    shiftsFor(idPairsOf({ iss: 'https://a.test', sub: 'ann' }, { iss: 'https://a.test', sub: 'bob' })),
  ).toEqual([]);
});
