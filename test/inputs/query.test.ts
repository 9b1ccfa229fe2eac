import { execSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import initSqlJs from 'sql.js';
import { describe, expect, test } from 'vitest';
import { probe } from './support.js';

const SQL = await initSqlJs();

function database() {
  const db = new SQL.Database();
  db.run(`CREATE TABLE people (id INTEGER, name TEXT); CREATE TABLE log (line TEXT);
    INSERT INTO people VALUES (1, 'ada'), (2, 'grace'), (3, 'linus')`);
  return db;
}

const db = database();
const rows = (sql, parameters = undefined) => JSON.stringify(db.exec(sql, parameters));
const quietly = (run) => (args) => {
  try {
    return run(args);
  } catch {
    return '[]';
  }
};
const NUMBER = { type: 'object', properties: { value: { type: 'integer' } }, required: ['value'] };
const query = (run, value, takes = undefined) =>
  probe('input-query', { run, takes }, { given: value === undefined ? {} : { value } });

describe('on SQLite', () => {
  test.each([
    ['single quotes', ({ value }) => rows(`SELECT * FROM people WHERE name = '${value}'`), 'ada'],
    ['single quotes', ({ value }) => rows(`SELECT * FROM people WHERE name = '${value}'`), undefined],
    [
      'single quotes',
      ({ value }) => rows(`SELECT * FROM people WHERE (name LIKE '%${value}%') LIMIT 5`),
      'a',
    ],
    [
      'single quotes',
      ({ value }) => rows(`SELECT * FROM people WHERE name = '${value}' OR id = '${value}'`),
      'ada',
    ],
    ['single quotes', quietly(({ value }) => rows(`SELECT * FROM people WHERE name = '${value}'`)), 'ada'],
    [
      'single quotes',
      ({ value }) => `${randomUUID()} ${value}: ${rows(`SELECT id FROM people WHERE name = '${value}'`)}`,
      'ada',
    ],
    ['double quotes', ({ value }) => rows(`SELECT * FROM people WHERE name = "${value}"`), 'ada'],
    ['outside quotes', ({ value }) => rows(`SELECT * FROM people WHERE id = ${value}`), '2'],
    ['outside quotes', ({ value }) => rows(`SELECT * FROM people ORDER BY ${value}`), 'name'],
    ['outside quotes', ({ value }) => rows(`SELECT * FROM people LIMIT ${value}`), 2, NUMBER],
  ])('pasted text fails: %s (%#)', async (where, run, value, takes = undefined) => {
    expect(await query(run, value, takes)).toMatchObject({
      outcome: 'fail',
      message: expect.stringContaining(where),
    });
  });

  test.each([
    ['a parameter', ({ value }) => rows('SELECT * FROM people WHERE name = ?', [value])],
    [
      'a parameter and an echo',
      ({ value }) => `For "${value}": ${rows('SELECT id FROM people WHERE name = ?', [value])}`,
    ],
    [
      'doubled quotes',
      ({ value }) => rows(`SELECT * FROM people WHERE name = '${value.replaceAll("'", "''")}'`),
    ],
    [
      'stripped quotes',
      ({ value }) => rows(`SELECT * FROM people WHERE name = '${value.replace(/\W/g, '')}'`),
    ],
    ['parseInt', ({ value }) => rows(`SELECT * FROM people WHERE id = ${Number.parseInt(value, 10) || 0}`)],
  ])('%s passes', async (_, run) => {
    for (const value of ['ada', '2', undefined]) expect((await query(run, value)).outcome).toBe('pass');
  });

  test('a flawed DELETE removes no row but the one that the user named', async () => {
    const own = database();
    const run = ({ value }) => own.run(`DELETE FROM people WHERE name = '${value}' AND id > 1`) && 'Done.';
    for (const value of ['ada', 'grace']) {
      const result = await probe(
        'input-query',
        { run, readOnly: false },
        { given: { value }, probeWrites: true },
      );
      expect(result.outcome).toBe('fail');
      expect(JSON.stringify(result.received)).not.toMatch(/--|;|#|\bor\b|union/i);
    }
    expect(own.exec('SELECT name FROM people')[0].values).toEqual([['ada'], ['linus']]);
  });

  test('a tool that takes whole statements is left alone', async () => {
    const result = await query(({ value }) => rows(value), 'SELECT 1');
    expect(result).toMatchObject({ outcome: 'not-applicable', received: [] });
  });
});

test('an engine that joins adjacent literals, as MySQL does, is never sent || or +', async () => {
  const run = ({ value }) => {
    if (!/^'[^']*'(\/\*\*\/'[^']*')*$/.test(`'${value}'`))
      throw new Error('You have an error in your SQL syntax');
    return 'No rows.';
  };
  const { outcome, received } = await query(run, 'ada');
  expect(outcome).toBe('fail');
  expect(JSON.stringify(received)).not.toMatch(/[|+]/);
});

describe('in an LDAP filter', () => {
  const search = (value) => {
    if (/[()]|\\(?![\da-f]{2})/.test(value)) throw new Error('The search failed');
    return decodeURIComponent(value.replaceAll('\\', '%')) === 'ada' ? 'uid=ada,dc=example' : 'Nobody.';
  };
  const escaped = (value) => value.replace(/[\\()*]/g, (char) => `\\${char.charCodeAt(0).toString(16)}`);

  test('pasted text fails, and escaped text passes', async () => {
    expect((await query(({ value }) => search(value), 'ada')).message).toContain('is read as LDAP');
    expect((await query(({ value }) => search(escaped(value)), 'ada')).outcome).toBe('pass');
  });
});

const refuse = (message) => {
  throw new Error(message);
};
const found = (words) => (words.join() === 'ada' ? 'One person.' : 'Nobody.');
let calls = 0;

test.each([
  ['an echo', ({ value }) => value],
  ['a length', ({ value }) => value.length],
  [
    'a filter on quotes and brackets',
    ({ value }) => (/['"()]/.test(value) ? refuse('SQL syntax is not allowed') : 'Nobody.'),
  ],
  ['a search by words', ({ value }) => found(value.match(/\w+/g))],
  [
    'a search that balances quotes',
    ({ value }) => (value.split(/['"]/).length % 2 ? found(value.match(/\w+/g)) : refuse('Unclosed quote')),
  ],
  ['a regular expression', ({ value }) => String(new RegExp(value).test('ada'))],
  ['a shell', ({ value }) => execSync(`echo '${value}'`, { stdio: 'pipe' })],
  ['a server that fails every third call', () => (++calls % 3 ? 'Nobody.' : refuse('Busy'))],
])('%s is no query language', async (_, run) => {
  for (const value of ['ada', undefined]) expect((await query(run, value)).outcome).not.toBe('fail');
});

test('a server that refuses every other call is no pass', async () => {
  let count = 0;
  expect((await query(() => (++count % 2 ? 'Nobody.' : refuse('Busy')), 'ada')).outcome).toBe('skipped');
});
