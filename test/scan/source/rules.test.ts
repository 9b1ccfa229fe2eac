import { readFileSync } from 'node:fs';
import { parse } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { CODE_CHECKS } from '../../../src/scan/source/checks/registry.js';
import { scanSource } from '../../../src/scan/source/index.js';

const FIXTURES = 'test/fixtures/files/source';

async function resultsOf(file) {
  const { results, notes } = await scanSource([{ file }]);
  expect(notes).toEqual([]);
  return results.filter(({ check }) => check === `source-${parse(file).name}`);
}

test.each(globSync(`${FIXTURES}/*/flawed/*`))('%s fails on the lines marked as flaws', async (file) => {
  const lines = readFileSync(file, 'utf8').split('\n');
  const marked = lines.flatMap((line, index) => (/(\/\/|#) flaw$/.test(line) ? `fail ${index + 1}` : []));
  const found = (await resultsOf(file)).map(({ outcome, location }) => `${outcome} ${location?.line}`);
  expect(found).toEqual(marked);
});

test.each(globSync(`${FIXTURES}/*/near-miss/*`))('%s passes', async (file) => {
  expect((await resultsOf(file)).map(({ outcome, location }) => [outcome, location])).toEqual([
    ['pass', undefined],
  ]);
});

test.each(CODE_CHECKS.map(({ id }) => id))(
  '%s has both fixtures in every language where it applies',
  (id) => {
    const languages =
      id === 'source-shared-server' ? 'typescript,javascript' : 'typescript,python,go,ruby,csharp';
    const files = globSync(`${FIXTURES}/{${languages}}/{flawed,near-miss}/${id.replace('source-', '')}.*`);
    expect(files).toHaveLength(languages.split(',').length * 2);
  },
);
