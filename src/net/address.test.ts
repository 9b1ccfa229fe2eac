import { expect, test } from 'vitest';
import { classifyHost } from './address.js';

test.each([
  ['127.9.9.9', 'loopback'],
  ['[::1]', 'loopback'],
  ['0x7f.1', 'loopback'],
  ['0.0.0.0', 'loopback'],
  ['App.Localhost.', 'loopback'],
  ['[::ffff:10.0.0.1]', 'private'],
  ['100.64.0.1', 'private'],
  ['fd00::1', 'private'],
  ['169.254.1.1', 'link-local'],
  ['224.0.0.1', 'reserved'],
  ['64:ff9b::a00:1', 'reserved'],
  ['8.8.8.8', 'public'],
  ['localhost.example.com', undefined],
])('%s is %s', (host, expected) => {
  expect(classifyHost(host)).toBe(expected);
});
