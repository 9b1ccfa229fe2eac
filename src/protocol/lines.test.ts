import { Writable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineSplitter, writeLine } from './lines.js';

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

test('writes the messages of one turn together, each on one line', async () => {
  const writes = [];
  const stream = new Writable({
    writev(parts, done) {
      writes.push(Buffer.concat(parts.map(({ chunk }) => chunk)).toString());
      done();
    },
  });
  for (const text of ['{"a":"é"}', '{\r\n"b":1\n}']) writeLine(stream, { text, bytes: Buffer.from(text) });
  writeLine(stream, { text: '{"c":"€"}' });
  await new Promise(setImmediate);
  expect(writes).toEqual(['{"a":"é"}\n{ "b":1 }\n{"c":"€"}\n']);
});
