import { expect, test, vi } from 'vitest';
import { remembering } from './remembering.js';

test('works a word out once, and keeps neither long words nor any number of them', () => {
  const workOut = vi.fn((word) => word.toUpperCase());
  const upper = remembering(workOut);
  const timesFor = (word) => {
    workOut.mockClear();
    expect([upper(word), upper(word)]).toEqual([word.toUpperCase(), word.toUpperCase()]);
    return workOut.mock.calls.length;
  };
  expect(['tide', 'tide', 'a_rather_long_name', 'x'.repeat(65)].map(timesFor)).toEqual([1, 0, 1, 2]);
  for (let at = 0; at < 30_000; at++) upper(`word${at}`);
  expect(timesFor('tide')).toBe(1);
});
