import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SortedKeys } from './sorted-keys.js';

it('reads like a sorted set while runs split and empty', () => {
  const numbers = fc.uniqueArray(fc.nat(99_999), { minLength: 1500, maxLength: 2000 });
  fc.assert(
    fc.property(numbers, fc.nat(9), (drawn, digit) => {
      const all = drawn.map(String);
      const keys = new SortedKeys();
      for (const key of all) keys.add(key);
      const kept = all.filter((key) => key >= `${digit}`).sort();
      for (const key of all) if (key < `${digit}`) keys.delete(key);
      expect([...keys.startingWith('')]).toEqual(kept);
      expect([...keys.startingWith('9')]).toEqual(kept.filter((key) => key[0] === '9'));
    }),
    { numRuns: 10 },
  );
});
