import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { DocumentError, parseDocument } from './index.js';

const SAME = {
  'a.json': '{\r\n  "servers": {\r\n    "a.b": { "args": ["x", 2] }\r\n  }\r\n}',
  'a.yaml': 'servers:\n  a.b:\n    args: [x, 2]\n',
  'a.toml': '# note\n[servers."a.b"]\nargs = ["x", 2]\n',
};

describe('parseDocument', () => {
  it.each([
    ['a.json', 28, 14],
    ['a.yaml', 15, 5],
    ['a.toml', 14, 1],
  ])('gives the value and the positions of %s', async (file, column, keyColumn) => {
    const { value, locate } = await parseDocument(file, SAME[file]);
    expect(value).toEqual({ servers: { 'a.b': { args: ['x', 2] } } });
    expect(locate(['servers', 'a.b', 'args', 1])).toEqual({ file, line: 3, column });
    expect(locate(['servers', 'a.b', 'args'], 'key')).toEqual({ file, line: 3, column: keyColumn });
    expect(locate(['servers', 'a.b', 'args', 7, 'x'])).toEqual({ file, line: 3, column: keyColumn });
  });

  it('reads comments and trailing commas, and says where they are', async () => {
    const { value, quirks } = await parseDocument('a.json', '{\n// c\n"a": [1, "//",\n],}');
    expect(value).toEqual({ a: [1, '//'] });
    expect([...quirks].map(([kind, { line }]) => [kind, line])).toEqual([
      ['comment', 2],
      ['trailing-comma', 3],
    ]);
  });

  it('follows YAML aliases and merge keys, and TOML arrays of tables', async () => {
    const yaml = await parseDocument('a.yml', 'x: &x {a: 1, b: 2}\ny:\n  b: 3\n  <<: *x\nz: *x');
    expect(yaml.value).toEqual({ x: { a: 1, b: 2 }, y: { a: 1, b: 3 }, z: { a: 1, b: 2 } });
    const toml = await parseDocument('a.toml', '[[t]]\na.b = 1\n[[t]]\nc = { d = 2027-01-02 }');
    expect(toml.value).toEqual({ t: [{ a: { b: 1 } }, { c: { d: '2027-01-02' } }] });
  });

  it.each([
    ['a.json', '{"__proto__": {"polluted": 1}}'],
    ['a.yaml', '__proto__: {polluted: 1}'],
    ['a.toml', '[__proto__]\npolluted = 1'],
    ['a.toml', '__proto__.polluted = 1'],
  ])('keeps __proto__ an ordinary key in %s', async (file, text) => {
    const { value } = await parseDocument(file, text);
    expect(JSON.stringify(value)).toBe('{"__proto__":{"polluted":1}}');
    expect([value.polluted, {}.polluted]).toEqual([undefined, undefined]);
  });

  const laughs = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
  it.each([
    ['a.json', '{\n"a": 1\n"b": "hunter2"}', /line 3, column 1: a comma/],
    ['a.json', '{\n"a": "C:\\Users\\hunter2"}', /line 2.*backslash/],
    ['a.json', '{\n“a”: 1}', /line 2.*straight double quotes/],
    ['a.json', '{\n\u00a0"a": 1}', /line 2.*U\+00A0/],
    ['a.json', '{"a": 1,\n"a": 2}', /line 2.*repeated/],
    ['a.json', '['.repeat(50_000), /256 levels/],
    ['a.yaml', 'a: 1\rb: 2\ra: 3', /line 3.*repeated/],
    ['a.toml', '```toml\na = 1\n```', /line 1.*code fence/],
    ['a.toml', 'a = 1\nb\u00a0= 2', /line 2.*U\+00A0/],
    ['a.yaml', 'a: 1\na: 2', /line 2.*repeated/],
    ['a.yaml', 'a: 1\nb: "x" hunter2', /line 2/],
    ['a.yaml', 'a: 1\nb: *hunter2', /line 2.*no anchor/],
    ['a.yaml', 'a: &a [*a]', /nested/],
    ['a.yaml', `${'['.repeat(5000)}${']'.repeat(5000)}`, /nested/],
    ['a.yaml', `a0: &a0 x\n${laughs.join('\n')}`, /aliases stand for more/],
    ['a.toml', 'a = 1\nb = hunter2', /line 2/],
    ['a.toml', `a = ${'['.repeat(5000)}${']'.repeat(5000)}`, /256 levels/],
  ])('refuses bad input %#, and quotes none of it', async (file, text, message) => {
    const error = await parseDocument(file, text).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(DocumentError);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain('hunter2');
  });

  it.each(Object.keys(SAME))('gives undefined for an empty %s', async (file) => {
    expect((await parseDocument(file, ' \n')).value).toBeUndefined();
  });

  it('reads back any value', async () => {
    await fc.assert(
      fc.asyncProperty(fc.jsonValue(), async (drawn) => {
        const text = JSON.stringify(drawn);
        expect((await parseDocument('a.json', text)).value).toEqual(JSON.parse(text));
        expect((await parseDocument('a.yaml', stringify(JSON.parse(text)))).value).toEqual(JSON.parse(text));
      }),
    );
  });

  it('gives every value the same place, whether or not the JSON has a comment', async () => {
    const pathsIn = (value, path = []) => [
      path,
      [...path, 'missing'],
      ...Object.keys(typeof value === 'object' ? (value ?? {}) : {}).flatMap((key) =>
        pathsIn(value[key], [...path, key]),
      ),
    ];
    const placesIn = async (text) => {
      const { value, locate, span } = await parseDocument('a.json', text);
      return pathsIn(value).map((path) => {
        const { offset, end, keyOffset } = span(path) ?? {};
        return [locate(path), locate(path, 'key'), offset, end, keyOffset];
      });
    };
    const json = fc.jsonValue({ stringUnit: fc.constantFrom(...'ab1"\\:,{}[] \né😀') });
    await fc.assert(
      fc.asyncProperty(json, fc.constantFrom('', ' ', '\t', '\r\n'), async (drawn, blank) => {
        const text = blank + JSON.stringify(drawn, undefined, blank) + blank;
        expect(await placesIn(text)).toEqual(await placesIn(`${text}// note`));
      }),
      { numRuns: 500 },
    );
  });

  it('throws nothing but a DocumentError', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'{}[]:,"\'\n -*&a1=.#/\\?<') });
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...Object.keys(SAME)), text, (file, drawn) =>
        parseDocument(file, drawn).then(
          () => true,
          (error) => error instanceof DocumentError,
        ),
      ),
      { numRuns: 1000 },
    );
  });
});
