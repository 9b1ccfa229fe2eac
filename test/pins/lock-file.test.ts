import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { changesBetween } from '../../src/pins/changes.js';
import { lockText, readLock, updateLock, withPin } from '../../src/pins/lock-file.js';
import { NOTHING } from '../../src/pins/pin.js';
import { scratchFolder } from '../support/cli.js';

const add = (file, name, tools = []) =>
  updateLock(file, (pins) => withPin(pins, { ...NOTHING, name, tools }));

it('reads back any definition as it was, and writes nothing that cannot be seen', async () => {
  const file = join(scratchFolder(), 'lock.json');
  const description = fc.string({
    unit: fc.constantFrom('a', '\u200b', '\ud800', '\x1b', '\u{e0041}', '\u2028'),
  });
  await fc.assert(
    fc.asyncProperty(description, fc.jsonValue(), async (description, inputSchema) => {
      const [pin] = await add(file, 'a', [{ name: 'x', description, inputSchema }]);
      expect(changesBetween((await readLock(file)).pins[0], pin)).toEqual([]);
      expect(readFileSync(file, 'utf8')).toMatch(/^[ -~\n]*$/);
    }),
    { numRuns: 25 },
  );
});

it.each([
  ['is empty', ''],
  ['line 1', '\0\0\0'],
  ['schemaVersion', '{}'],
  ['line 1', '[]'],
  ['newer mcp-bulwark', '{ "schemaVersion": 2, "pins": {} }'],
  ['servers.0.tools', '{ "schemaVersion": 1, "servers": [{ "name": "a" }] }'],
  ['key is repeated', '{ "schemaVersion": 1, "servers": [], "servers": [] }'],
  [
    'name is repeated',
    lockText([
      { ...NOTHING, name: 'a' },
      { ...NOTHING, name: 'a' },
    ]),
  ],
])('says "%s" of a damaged lock, and does not write it', async (cause, text) => {
  const folder = scratchFolder();
  const file = join(folder, 'lock.json');
  writeFileSync(file, text);
  await expect(add(file, 'b')).rejects.toThrow(cause);
  expect([readFileSync(file, 'utf8'), readdirSync(folder)]).toEqual([text, ['lock.json']]);
});

it('loses no update, also after a writer has died', async () => {
  const file = join(scratchFolder(), 'lock.json');
  mkdirSync(`${file}.busy`);
  utimesSync(`${file}.busy`, 1, 1);
  const names = [...'abcdefgh'];
  await Promise.all(names.map((name) => add(file, name)));
  expect((await readLock(file)).pins.map(({ name }) => name)).toEqual(names);
});
