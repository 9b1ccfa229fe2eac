import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineSplitter } from './lines.js';

test('lines are the same wherever the chunks are cut', () => {
  const line = fc.string({ unit: 'grapheme', minLength: 1 });
  fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 20 }), (lines, size) => {
      const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(''));
      const seen = [];
      const splitter = new LineSplitter(1024, (part) => seen.push(part.toString()));
      for (let at = 0; at < bytes.length; at += size) splitter.push(bytes.subarray(at, at + size));
      expect(seen).toEqual(lines);
    }),
  );
});

test('the limit holds for each line, not for the stream', () => {
  const splitter = new LineSplitter(4, () => {});
  expect(splitter.push(Buffer.from('abcd\nabcd\nab'))).toBe(true);
  expect(splitter.push(Buffer.from('cde'))).toBe(false);
});
