import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expand, variablesOf } from './uri-template.js';

test.each([
  ['docs://{a}', 'docs://x%2Fy'],
  ['docs://{+a}', 'docs://x/y'],
  ['docs://root{/a*,b}', 'docs://root/x%2Fy/1%202'],
  ['docs://find{?a,b:3}', 'docs://find?a=x%2Fy&b=1%202'],
])('%s', (template, uri) => {
  expect(expand(template, { a: 'x/y', b: '1 2' })).toBe(uri);
});

test('names each variable once', () => {
  expect(variablesOf('a://{x}/{+y*}{?x,z:9}')).toEqual(['x', 'y', 'z']);
});

test('a value stays inside its variable', () => {
  fc.assert(
    fc.property(fc.string(), (value) => {
      const [, encoded] = /^a:\/\/([^/?#]*)\/end$/.exec(expand('a://{v}/end', { v: value }));
      expect(decodeURIComponent(encoded)).toBe(value);
    }),
  );
});
